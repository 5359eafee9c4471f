package edgecase.demo.teaching

import android.content.Context
import android.net.Uri
import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import edgecase.Photo
import edgecase.android.asClip
import edgecase.android.asPhoto
import edgecase.camerax.LiveAnalyzer
import edgecase.demo.R
import edgecase.demo.cues.Voice
import edgecase.demo.objects.ObjectsModel
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeoutOrNull

// A film takes about five seconds.
private const val FILM_FRAMES = 30
private val BETWEEN_FRAMES = 150.milliseconds

/** A camera that gives no frame for this long has stopped. */
private val PATIENCE = 3.seconds

/** Fills a [Draft] from the camera and from files, and has it learned. */
@Stable
class LessonModel(
    private val context: Context,
    private val scope: CoroutineScope,
    private val objects: ObjectsModel,
    private val analyzer: LiveAnalyzer,
    private val voice: Voice
) {
    /** From 0 to 1 while filming, and otherwise null. */
    var filmed by mutableStateOf<Float?>(null)
        private set

    val isIdle get() = objects.canEdit && filmed == null

    private var filming: Job? = null

    /** What was filmed is kept if the user or the camera stops early. */
    fun film(draft: Draft) {
        if (!isIdle) return
        objects.reporting { draft.checkRoomFor(FILM_FRAMES) } ?: return
        filmed = 0f
        voice.say(R.string.filming)
        val frames = ArrayList<Photo>()
        val taking = scope.launch {
            objects.reporting {
                while (frames.size < FILM_FRAMES) {
                    frames += nextFrame() ?: break
                    filmed = frames.size.toFloat() / FILM_FRAMES
                    delay(BETWEEN_FRAMES)
                }
            }
        }
        filming = taking
        scope.launch {
            taking.join()
            if (frames.isNotEmpty()) draft.add(Shot.of(frames).apply { mark = draft.mark })
            voice.say(if (frames.isEmpty()) R.string.nothing_taken else R.string.filmed)
            filmed = null
        }
    }

    fun takePhoto(draft: Draft) = objects.perform {
        val frame = nextFrame()
        if (frame != null) draft.add(Shot.of(frame).apply { mark = draft.mark })
        voice.say(if (frame == null) R.string.nothing_taken else R.string.photo_taken)
    }

    /** One that cannot be read is reported, and the others are kept. */
    fun addPhotos(draft: Draft, photos: List<Uri>) = objects.perform { progress ->
        draft.checkRoomFor(photos.size)
        for ((index, photo) in photos.withIndex()) {
            objects.reporting { draft.add(Shot.of(photo.asPhoto(context))) }
            progress.report("Reading", index + 1, photos.size)
        }
    }

    fun addVideo(draft: Draft, video: Uri) =
        objects.perform { draft.add(Shot.of(video.asClip(context))) }

    /** If this fails or is stopped, the draft is as it was. */
    fun learn(draft: Draft, onLearned: (Outcome) -> Unit) = objects.edit { progress ->
        val outcome = draft.teach(this, progress)
        voice.say(outcome.speech(context.resources))
        onLearned(outcome)
    }

    fun stop() {
        filming?.cancel()
        objects.stop()
    }

    private suspend fun nextFrame() = withTimeoutOrNull(PATIENCE) { analyzer.awaitFrame() }
}
