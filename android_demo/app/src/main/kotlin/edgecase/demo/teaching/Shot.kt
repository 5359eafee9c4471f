package edgecase.demo.teaching

import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import androidx.compose.ui.graphics.asImageBitmap
import edgecase.Clip
import edgecase.Frame
import edgecase.InvalidInput
import edgecase.Photo
import edgecase.Region
import edgecase.android.toBitmap
import edgecase.reducedFrame
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext

/** A photo or, with a [clip], a film whose first frame is [cover]. It holds [weight] frames. */
@Stable
class Shot private constructor(
    val cover: Frame,
    private val clip: Clip? = null,
    val weight: Int = 1
) {
    var mark by mutableStateOf<Mark?>(null)

    val picture = cover.toBitmap().asImageBitmap()
    val isClip get() = clip != null

    fun markedPhoto(): Photo? = if (clip == null) marked(cover) else null

    fun markedClip(): Clip? = clip?.let {
        Clip { take -> it.forEachFrame { frame -> take(marked(frame)) } }
    }

    private fun marked(photo: Photo) = mark?.let { Region(photo, it.box(cover.aspect)) } ?: photo

    companion object {
        suspend fun of(photo: Photo) = reading { Shot(photo.reducedFrame()) }

        suspend fun of(frames: List<Photo>) = reading {
            Shot(frames.first().reducedFrame(), { frames.forEach(it) }, frames.size)
        }

        /** The rest of [video] is read when it is learned. */
        suspend fun of(video: Clip) = reading { Shot(video.firstFrame(), video) }

        private suspend fun reading(read: () -> Shot) = withContext(Dispatchers.IO) { read() }
    }
}

/** A clip hands over all of its frames, unless it is stopped by an exception. */
private class FirstFrame(val frame: Frame) : Exception()

private fun Clip.firstFrame(): Frame = try {
    forEachFrame { throw FirstFrame(it.reducedFrame()) }
    throw InvalidInput("The video has no frames.")
} catch (first: FirstFrame) {
    first.frame
}
