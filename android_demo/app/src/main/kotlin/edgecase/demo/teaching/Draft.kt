package edgecase.demo.teaching

import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import edgecase.Library
import edgecase.Limits
import edgecase.Progress
import edgecase.awaitEdit
import java.text.Normalizer

/** A draft is in memory, at up to 900 kB a frame. */
private const val MOST_FRAMES = 90

/** A thing that is being shown to the app, and is not in the library yet. */
@Stable
class Draft private constructor(label: String?, val isNew: Boolean) {
    /** Null for a look-alike to refuse, which needs no name. */
    var label by mutableStateOf(label)
    var shots by mutableStateOf(emptyList<Shot>())
        private set

    /** The shot that is on show in place of the camera. */
    var shown by mutableStateOf<Shot?>(null)

    /** Where the thing is in the camera's view. */
    var mark by mutableStateOf<Mark?>(null)

    val isReady get() = shots.isNotEmpty() && label?.isBlank() != true

    fun checkRoomFor(frames: Int) =
        Limits.enforce("One lesson", shots.sumOf { it.weight } + frames, "frames", MOST_FRAMES)

    fun add(shot: Shot) {
        checkRoomFor(shot.weight)
        shots += shot
    }

    fun remove(shot: Shot) {
        shots -= shot
        shown = null
    }

    /** Makes all of it one edit. */
    suspend fun teach(library: Library, progress: Progress): Outcome {
        val name = label?.trim()
        val photos = shots.mapNotNull { it.markedPhoto() }
        val clips = shots.mapNotNull { it.markedClip() }
        val lessons = library.awaitEdit(progress) {
            buildList {
                val edit = this@awaitEdit
                if (photos.isNotEmpty()) add(name?.let { edit.add(it, photos) } ?: ignore(photos))
                for (clip in clips) add(name?.let { edit.add(it, clip) } ?: ignore(clip))
            }
        }
        // The library may already know the object by another spelling of its name.
        val taught = library.objects.value.map { it.label }.find { it.nfc() == name?.nfc() }
        return Outcome(taught, lessons)
    }

    companion object {
        fun ofNewObject() = Draft("", isNew = true)

        /** More photos of the object with this [label] or, without one, of what to ignore. */
        fun of(label: String?) = Draft(label, isNew = false)
    }
}

private fun String.nfc() = Normalizer.normalize(this, Normalizer.Form.NFC)
