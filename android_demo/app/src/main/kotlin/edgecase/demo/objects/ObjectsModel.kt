package edgecase.demo.objects

import android.graphics.Bitmap
import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableIntStateOf
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import edgecase.DamagedFile
import edgecase.EdgeCaseError
import edgecase.InvalidInput
import edgecase.Library
import edgecase.LibraryObject
import edgecase.ModelBundle
import edgecase.Progress
import edgecase.awaitIgnoredCount
import edgecase.awaitLibrary
import edgecase.awaitLoad
import edgecase.awaitRemove
import edgecase.awaitRemoveIgnored
import edgecase.awaitRemovePhoto
import java.io.File
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.job
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext

/**
 * The user's library, as the screens see it. Where a label may be null, that stands for all that
 * the user has shown as not theirs. The bundle is closed when [scope] ends.
 */
@Stable
class ObjectsModel(
    private val folder: File,
    private val loadBundle: () -> ModelBundle,
    private val scope: CoroutineScope,
    private val onChange: () -> Unit
) {
    var library by mutableStateOf<Library?>(null)
        private set
    var all by mutableStateOf(emptyList<LibraryObject>())
        private set

    /** Goes up whenever the stored photos may have changed. */
    var revision by mutableIntStateOf(0)
        private set

    /** From 0 to 1 while work is under way, and otherwise null. */
    var progress by mutableStateOf<Float?>(null)
        private set
    var problem by mutableStateOf<EdgeCaseError?>(null)

    val canEdit get() = library != null && progress == null
    val canFind get() = bundle?.canFind == true
    val isDamaged get() = problem is DamagedFile && bundle != null

    private var ignoredCount by mutableIntStateOf(0)
    private var bundle: ModelBundle? = null
    private var work: Job? = null

    init {
        scope.coroutineContext.job.invokeOnCompletion { bundle?.close() }
    }

    fun photoCount(label: String?) =
        if (label == null) ignoredCount else all.find { it.label == label }?.photoCount ?: 0

    /** With [repair], damaged photos are set aside, and those of a damaged index taken back. */
    fun open(repair: Boolean = false) = perform { progress ->
        val loaded = bundle ?: ModelBundle.awaitLoad(loadBundle)
        bundle = loaded
        library = loaded.awaitLibrary(folder, dropDamaged = repair, recover = repair, progress)
    }

    fun edit(task: suspend Library.(Progress) -> Unit) = perform { checkNotNull(library).task(it) }

    fun remove(label: String?) = edit { progress ->
        if (label == null) awaitRemoveIgnored(null, progress) else awaitRemove(label, progress)
    }

    fun removePhoto(label: String?, index: Int) = edit {
        if (label == null) awaitRemoveIgnored(index, it) else awaitRemovePhoto(label, index, it)
    }

    fun stop() {
        work?.cancel()
    }

    /** The middle of a stored photo or, without an [index], the object in its first. */
    suspend fun thumbnail(label: String?, index: Int?): Bitmap? = try {
        val opened = checkNotNull(library)
        withContext(Dispatchers.IO) {
            val at = index ?: 0
            val photo = if (label == null) opened.ignored(at) else opened.photo(label, at)
            val box = if (label != null && index == null) opened.boxes(label).first() else null
            photo.thumbnail(box)
        }
    } catch (error: EdgeCaseError) {
        // A photo that an edit has just removed is no problem.
        if (error !is InvalidInput) problem = error
        null
    }

    /** Gives null, and shows why, if the SDK refuses [task]. */
    inline fun <T> reporting(task: () -> T): T? = try {
        task()
    } catch (error: EdgeCaseError) {
        problem = error
        null
    }

    /** Runs one [task] at a time, and shows its progress. */
    fun perform(task: suspend (Progress) -> Unit) {
        if (progress != null) return
        progress = 0f
        problem = null
        work = scope.launch {
            try {
                reporting { task { _, done, total -> progress = done.toFloat() / maxOf(total, 1) } }
            } finally {
                withContext(NonCancellable) { refresh() }
                progress = null
            }
        }
    }

    private suspend fun refresh() {
        val opened = library ?: return
        all = opened.objects.value
        ignoredCount = reporting { opened.awaitIgnoredCount() } ?: ignoredCount
        revision++
        onChange()
    }
}
