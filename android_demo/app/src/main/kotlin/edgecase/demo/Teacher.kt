package edgecase.demo

import android.content.Context
import android.net.Uri
import edgecase.DamagedFile
import edgecase.EdgeCaseError
import edgecase.Frame
import edgecase.Library
import edgecase.Limits
import edgecase.Photo
import edgecase.Pixels
import edgecase.Progress
import edgecase.Tracker
import edgecase.android.AssetBundle
import edgecase.android.asPhoto
import edgecase.reducedFrame
import java.util.concurrent.Executors
import java.util.concurrent.atomic.AtomicBoolean
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.asStateFlow
import kotlinx.coroutines.flow.update

/** The app's whole use of a [Library]. Edits run in turn on a thread of their own. */
class Teacher(private val context: Context) {
    data class State(
        val ready: Boolean = false,
        val busy: Boolean = true,
        val percent: Int = 0,
        val photoCounts: Map<String, Int> = emptyMap(),
        val draft: List<Frame> = emptyList(),
        val answer: String = "",
        val sighting: Sighting = Sighting(),
        val status: String = "",
        val damaged: Boolean = false
    )

    private val mutableState = MutableStateFlow(State())
    val state = mutableState.asStateFlow()

    private val worker = Executors.newSingleThreadExecutor()
    private val progress = Progress { _, done, all ->
        update { copy(percent = 100 * done / all) }
    }
    private val photoWanted = AtomicBoolean()
    private var previousAnswer: String? = null
    private val bundle by lazy { AssetBundle(context).load(ENGINE) }

    @Volatile
    private var library: Library? = null

    /** Null if the bundle cannot find. */
    @Volatile
    private var tracker: Tracker? = null

    init {
        open(repair = false)
    }

    /** With [repair], damaged photos are set aside, and those of a damaged index taken back. */
    fun open(repair: Boolean) = work(R.string.loading) {
        val folder = context.noBackupFilesDir.resolve("library")
        val opened = Library(folder, bundle, dropDamaged = repair, recover = repair, progress)
        tracker = if (bundle.canFind) Tracker(opened) else null
        library = opened
        ""
    }

    /** The next frame joins the draft. */
    fun takePhoto() = photoWanted.set(true)

    fun pick(uris: List<Uri>) = work(R.string.loading) {
        // A result can arrive before the library is open, but this runs after that.
        if (library != null) uris.forEach { keep(it.asPhoto(context)) }
        state.value.status
    }

    fun discard() = update { copy(draft = emptyList(), status = "") }

    /** The draft stays if this fails, so that no photo has to be taken again. */
    fun teach(label: String) = work(R.string.learning) {
        val photos = state.value.draft
        checkNotNull(library).add(label, photos, progress)
        update { copy(draft = draft - photos.toSet()) }
        context.getString(R.string.taught, label)
    }

    fun remove(label: String) = work(R.string.learning) {
        checkNotNull(library).remove(label, progress)
        context.getString(R.string.removed, label)
    }

    /** Call it on the camera's thread. It goes on answering during an edit. */
    fun onFrame(frame: Pixels) = reportingErrors {
        val opened = library ?: return@reportingErrors
        if (photoWanted.getAndSet(false)) keep(frame)
        val found = tracker?.update(frame)
        update { copy(sighting = Sighting(found.orEmpty(), frame.aspect.toFloat())) }
        // By name, so that the line is not spoken again when two things swap places.
        val names =
            found?.map { it.label }?.sorted() ?: listOfNotNull(opened.predict(frame).knownLabel)
        val answer = names.joinToString().ifEmpty {
            val isEmpty = opened.objects.value.isEmpty()
            context.getString(if (isEmpty) R.string.nothing_taught else R.string.unknown)
        }
        // One frame's flicker would interrupt TalkBack.
        if (answer == previousAnswer) update { copy(answer = answer) }
        previousAnswer = answer
    }

    private fun keep(photo: Photo) {
        Limits.enforce("One lesson", state.value.draft.size + 1, "photos", LARGEST_DRAFT)
        val frame = photo.reducedFrame()
        update {
            val count = draft.size + 1
            val words = context.resources.getQuantityString(R.plurals.draft, count, count)
            copy(draft = draft + frame, status = words)
        }
    }

    /** [task] returns what to tell the user. */
    private fun work(doing: Int, task: () -> String) {
        update {
            copy(busy = true, percent = 0, status = context.getString(doing), damaged = false)
        }
        worker.execute {
            update { copy(busy = true) } // An earlier task may just have ended.
            reportingErrors { task().let { update { copy(status = it) } } }
            val counts = library?.objects?.value.orEmpty().associate { it.label to it.photoCount }
            update { copy(ready = library != null, busy = false, photoCounts = counts) }
        }
    }

    private fun update(change: State.() -> State) = mutableState.update(change)

    private fun reportingErrors(task: () -> Unit) {
        try {
            task()
        } catch (error: EdgeCaseError) {
            update { copy(status = error.message, damaged = error is DamagedFile) }
        }
    }

    private companion object {
        /** The draft is in memory, at 900 kB a photo. */
        const val LARGEST_DRAFT = 50
    }
}
