package edgecase.camerax

import androidx.annotation.OptIn
import androidx.camera.core.ExperimentalGetImage
import androidx.camera.core.ImageAnalysis
import androidx.camera.core.ImageProxy
import edgecase.InvalidInput
import edgecase.Library
import edgecase.Pixels
import edgecase.Profile
import edgecase.Tracker
import edgecase.android.toPhoto
import edgecase.awaitUpdate
import java.util.concurrent.atomic.AtomicReference
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.completeWith
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow

/**
 * Finds things live. Give it to `ImageAnalysis.setAnalyzer`, with any executor, and collect [find].
 *
 * A frame is copied only if a coroutine is waiting for one, and is closed before that goes on. So
 * frames are dropped while the model is busy, and the camera never waits for it. To spare the
 * battery, call `delay` in the collector.
 */
public class LiveAnalyzer : ImageAnalysis.Analyzer {
    private val awaited = AtomicReference<CompletableDeferred<Pixels>?>()

    override fun analyze(image: ImageProxy) {
        val next = awaited.getAndSet(null) ?: return image.close()
        next.completeWith(runCatching { image.use { it.toPhoto() } })
    }

    /** A copy of the camera's next frame, upright and cut to its `cropRect`, as for teaching. */
    public suspend fun awaitFrame(): Pixels =
        checkNotNull(awaited.updateAndGet { it ?: CompletableDeferred() }).await()

    /**
     * The things of [library] that are in view, frame after frame, as it is edited. Each collector
     * has a [Tracker] of its own, which runs off the main thread. A refusal ends the flow.
     */
    public fun find(library: Library): Flow<Sighting> = sightings { Tracker(library) }

    /** As the other [find], for the things of [profile]. */
    public fun find(profile: Profile): Flow<Sighting> = sightings { Tracker(profile) }

    private fun sightings(newTracker: () -> Tracker) = flow {
        val tracker = newTracker()
        while (true) {
            val frame = awaitFrame()
            emit(Sighting(frame, tracker.awaitUpdate(frame)))
        }
    }
}

@OptIn(ExperimentalGetImage::class)
private fun ImageProxy.toPhoto(): Pixels = image?.toPhoto(imageInfo.rotationDegrees, cropRect)
    ?: throw InvalidInput("The camera's frame holds no android.media.Image.")
