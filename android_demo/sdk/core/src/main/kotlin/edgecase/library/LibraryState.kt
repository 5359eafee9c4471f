package edgecase

import edgecase.storage.Disk
import edgecase.storage.FolderLock
import java.io.File
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.asStateFlow

/** Keeps a library's objects and profile in step with its folder, whoever edits that. */
internal class LibraryState(
    folder: File,
    private val bundle: ModelBundle,
    disk: Disk,
    dropDamaged: Boolean,
    recover: Boolean,
    progress: Progress
) {
    /** What the index with this [stamp] stands for, even where that could not be stored. */
    private class Seen(val stamp: Stamp, val objects: Objects, val profile: Profile?) {
        fun listed(): List<LibraryObject> = with(objects.visible()) {
            Labels.inOrder(keys).map { LibraryObject(it, getValue(it)) }
        }
    }

    private val files = LibraryFiles(folder)
    private val store = LibraryStore(files, disk)
    private val loading = Any()

    @Volatile
    private var seen: Seen

    init {
        store.prepare()
        if (!recover) files.index() // A refusal leaves not even a lock file.
        seen = ifStorable { FolderLock.take(folder) }.use { lock ->
            open(store.takeIf { lock != null }, dropDamaged, recover, progress)
        }
    }

    private val listed = MutableStateFlow(seen.listed())

    val objects = listed.asStateFlow()

    /** That of the last commit. It does not wait for an edit. */
    val profile: Profile?
        get() = (current() ?: synchronized(loading) { current() ?: load() }).profile

    /** What [read] makes of the objects and the files of the last commit. */
    fun <T> reading(read: (Objects, LibraryFiles) -> T): T {
        current()?.let { ifWhole(it.stamp) { return read(it.objects, files) } }
        return atLastCommit { read(it.objects, files) }
    }

    /** Commits what [change] makes of the objects on disk, so that others' edits are kept. */
    fun edit(
        progress: Progress,
        isRemoval: Boolean = false,
        change: MutableMap<String, List<StoredPhoto>>.(LibraryStore) -> Unit
    ) = FolderLock.take(files.folder).use {
        val index = files.index().also(store::settle)
        store.undoing {
            // Photos are taken back after the change, since its indices are those the caller saw.
            val before = current()?.objects ?: index.objects
            val objects = files.checked(before.toMutableMap().apply { change(store) })
            val profile = adapt(objects, progress)
            val new = if (isRemoval) {
                store.commitRemoval(index, objects, profile?.toBytes())
            } else {
                store.commit(index, objects, profile?.toBytes())
            }
            see(Seen(new.stamp, objects, profile))
        }
    }

    /** A read-only folder has no [writer]. What cannot be stored is answered from memory. */
    private fun open(
        writer: LibraryStore?,
        dropDamaged: Boolean,
        recover: Boolean,
        progress: Progress
    ): Seen {
        val found = if (recover) files.recover() else Found(files.index())
        val index = found.index
        if (!found.isIndexLost) ifStorable { writer?.settle(index) }
        val objects = files.checked(found.objects, dropDamaged)
        val stored = Seen(index.stamp, index.objects, storedProfile(index))
        val canAnswer = !found.isIndexLost &&
            found.objects == index.objects &&
            (stored.profile != null || index.objects.visible().isEmpty())
        if (canAnswer && objects == index.objects && !index.isOutdated) return stored
        val profile = try {
            adapt(objects, progress)
        } catch (error: EdgeCaseError) {
            // A photo that cannot be read only puts off a migration, or the return of others.
            if (canAnswer && (error is DamagedFile || error is StorageError)) return stored
            throw error
        }
        val new = ifStorable {
            if (found.isIndexLost) writer?.keepDamagedIndex()
            writer?.run { undoing { commit(index, objects, profile?.toBytes(), recover) } }
        }
        val stamp = new?.stamp ?: if (found.isIndexLost) files.stamp() else index.stamp
        return Seen(stamp, objects, profile)
    }

    // Under the lock, so that a slow load cannot put an older commit back after an edit's.
    private fun see(latest: Seen) = synchronized(loading) {
        seen = latest
        listed.value = latest.listed()
    }

    private fun current(): Seen? = seen.takeIf { it.stamp == files.stamp() }

    /** Follows another's commit. If its profile is of no use, one is adapted and not stored. */
    private fun load(): Seen = atLastCommit { index ->
        val profile = storedProfile(index) ?: adapt(index.objects, Progress.SILENT)
        Seen(index.stamp, index.objects, profile)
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

    private fun adapt(objects: Objects, progress: Progress): Profile? {
        val context = objects.visible().mapValues { (label, photos) ->
            photos.map { photo -> Photo { files.photo(label, photo) } }
        }
        return if (context.isEmpty()) null else bundle.adapt(context, progress = progress)
    }

    /** Null if it cannot be used. The photos are the source, so nothing is lost with it. */
    private fun storedProfile(index: LibraryIndex): Profile? = try {
        index.profileFile?.let { name ->
            files.candidates(name).firstOrNull()?.let { bundle.loadProfile(it, files[name]) }
        }
    } catch (error: EdgeCaseError) {
        if (error is UnsupportedVersion) throw error else null
    }
}
