package edgecase

import edgecase.storage.Disk
import edgecase.storage.FolderLock
import java.io.File
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.asStateFlow

/** Keeps a library's objects and profile in step with its folder, whoever edits that. */
internal class LibraryState(
    private val files: LibraryFiles,
    private val bundle: ModelBundle,
    disk: Disk,
    dropDamaged: Boolean,
    recover: Boolean,
    progress: Progress
) {
    /** What the index with this [stamp] stands for, even where that could not be stored. */
    private class Seen(val stamp: Stamp, val objects: Objects, val learned: Learned?) {
        fun listed(): List<LibraryObject> = with(objects.visible()) {
            Labels.inOrder(labels).map { LibraryObject(it, getValue(it)) }
        }
    }

    private val contents = Contents(bundle, files)
    private val store = LibraryStore(files, disk)
    private val loading = Any()

    @Volatile
    private var seen: Seen

    init {
        store.prepare()
        if (!recover) files.index() // A refusal leaves not even a lock file.
        seen = ifStorable { FolderLock.take(files.folder) }.use { lock ->
            open(store.takeIf { lock != null }, dropDamaged, recover, progress)
        }
    }

    private val listed = MutableStateFlow(seen.listed())

    val objects = listed.asStateFlow()

    /** That of the last commit. It does not wait for an edit. */
    val learned: Learned?
        get() = (current() ?: synchronized(loading) { current() ?: load() }).learned

    /** What [read] makes of the objects and the files of the last commit. */
    fun <T> reading(read: (Objects, LibraryFiles) -> T): T {
        current()?.let { ifWhole(it.stamp) { return read(it.objects, files) } }
        return atLastCommit { read(it.objects, files) }
    }

    /** Commits what [steps] make of the objects on disk, so that others' edits are kept. */
    fun <T> edit(progress: Progress, steps: LibraryEdit.() -> T): T =
        FolderLock.take(files.folder).use {
            val index = files.index().also(store::settle)
            store.undoing {
                val before = current() ?: stored(index)
                val edit = LibraryEdit(before.objects, store, bundle.graphs.imageSize)
                val (edited, result) = edit.after(steps)
                // Photos are taken back after the steps, whose indices are those the caller saw.
                val objects = files.checked(edited)
                val learned = contents.learn(objects, before.learned, progress)
                learned?.complete(edit.reviews)
                val profile = learned?.profile?.toBytes()
                val new = if (objects.values.flatten().all { it.file in index.files }) {
                    store.commitRemoval(index, objects, profile)
                } else {
                    store.commit(index, objects, profile)
                }
                see(Seen(new.stamp, objects, learned))
                result
            }
        }

    /** A read-only folder has no [writer]. What cannot be stored is answered from memory. */
    private fun open(
        writer: LibraryStore?,
        dropDamaged: Boolean,
        recover: Boolean,
        progress: Progress
    ): Seen {
        val found = if (recover) files.recover() else Survey(files.index())
        val index = found.index
        if (!found.isIndexLost) ifStorable { writer?.settle(index) }
        val objects = files.checked(found.objects, dropDamaged)
        val stored = stored(index)
        val canAnswer = !found.isIndexLost &&
            found.objects == index.objects &&
            (stored.learned != null || index.objects.visible().labels.isEmpty())
        val couldFind = bundle.canFind && stored.learned?.profile?.canFind == false
        if (canAnswer && objects == index.objects && !index.isOutdated && !couldFind) return stored
        val learned = try {
            contents.learn(objects, stored.learned, progress)
        } catch (error: EdgeCaseError) {
            // A photo that cannot be read only puts off migrating, finding, or taking others back.
            if (canAnswer && (error is DamagedFile || error is StorageError)) return stored
            throw error
        }
        val new = ifStorable {
            if (found.isIndexLost) writer?.keepDamagedIndex()
            val profile = learned?.profile?.toBytes()
            writer?.run { undoing { commit(index, objects, profile, recover) } }
        }
        val stamp = new?.stamp ?: if (found.isIndexLost) files.stamp() else index.stamp
        return Seen(stamp, objects, learned)
    }

    // Under the lock, so that a slow load cannot put an older commit back after an edit's.
    private fun see(latest: Seen) = synchronized(loading) {
        seen = latest
        listed.value = latest.listed()
    }

    private fun current(): Seen? = seen.takeIf { it.stamp == files.stamp() }

    /** Follows another's commit. If its profile is of no use, one is adapted and not stored. */
    private fun load(): Seen = atLastCommit { index ->
        val stored = contents.stored(index)
        val learned = try {
            stored?.takeIf { it.profile.canFind == bundle.canFind }
                ?: contents.learn(index.objects, stored, Progress.SILENT)
        } catch (error: DamagedFile) {
            stored ?: throw error
        }
        Seen(index.stamp, index.objects, learned)
    }.also(::see)

    private fun <T> atLastCommit(read: (LibraryIndex) -> T): T {
        while (true) files.index().let { ifWhole(it.stamp) { return read(it) } }
    }

    /** Without the lock, a commit after [stamp] may take a photo away. That is no damage. */
    private inline fun ifWhole(stamp: Stamp, read: () -> Unit) = try {
        read()
    } catch (error: DamagedFile) {
        if (files.stamp() == stamp) throw error else Unit
    }

    private fun stored(index: LibraryIndex) =
        Seen(index.stamp, index.objects, contents.stored(index))
}
