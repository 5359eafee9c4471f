package edgecase

import edgecase.storage.Disk
import edgecase.storage.FolderLock
import edgecase.storage.sha256

/**
 * Changes a library's folder, by the steps in `docs/formats.md`. All calls but [prepare] belong
 * under the folder's lock.
 *
 * Replacing the index is the one step that commits an edit. The photos and profiles that it brings
 * in or takes out are pending until then, so whichever index survives a kill tells [settle] where
 * each belongs. A photo that is not pending is never deleted.
 */
internal class LibraryStore(private val files: LibraryFiles, private val disk: Disk) {
    private val folder = files.folder

    /** Makes an empty library, unless the folder holds one or what is left of one. */
    fun prepare() {
        disk.createFolder(folder)
        val names = files.names()
        val isLibrary = files[INDEX].exists() ||
            (names + (files.pendingNames() - INDEX)).any(::isOurs)
        if (isLibrary) return
        if (names.any { !it.startsWith('.') }) {
            throw InvalidInput(
                "$folder is not a library: it has files, but no $INDEX. " +
                    "A new library needs a new or empty folder."
            )
        }
        FolderLock.take(folder).use {
            // Another process may have been quicker.
            if (!files[INDEX].exists()) commit(LibraryIndex.EMPTY, emptyMap(), null)
        }
    }

    /** Runs [change], and leaves nothing of it behind if it fails. */
    fun <T> undoing(change: () -> T): T = try {
        change()
    } catch (error: Throwable) {
        runCatching { settle(files.index()) }.onFailure(error::addSuppressed)
        throw error
    }

    /** Puts in place the pending files that [index] names, and deletes the others. */
    fun settle(index: LibraryIndex) {
        for (name in files.pendingNames()) {
            val file = files.pending(name)
            val isNeeded = name in index.files && !files.isInPlace(name)
            if (isNeeded) disk.rename(file, files[name]) else disk.delete(file)
        }
    }

    fun putPhoto(frame: Frame, box: Box?) =
        StoredPhoto(put(files.photoFile.encode(frame), "jpg"), box?.edges)

    /**
     * Makes [objects] and [profile] the library's, in place of what [old] names. While [recovering],
     * the spare stays until the commit, since nothing else may know the labels.
     */
    fun commit(
        old: LibraryIndex,
        objects: Objects,
        profile: ByteArray?,
        recovering: Boolean = false
    ): LibraryIndex {
        val new = LibraryIndex.of(objects, profile?.let { put(it, "profile") })
        if (old.isOutdated || recovering) makePrivate()
        val outgoing = old.files - new.files
        val unnamed = files.names().filter { it !in old.files && it !in new.files }
        val kept = strays(unnamed).afterEdit(old.objects, objects)
        if (outgoing.any(PHOTO_NAME::matches) || !objects.keys.containsAll(old.objects.keys)) {
            deleteLeftovers(unnamed)
        }
        for (name in outgoing) {
            if (files[name].isFile) disk.rename(files[name], files.pending(name))
        }
        if (!recovering) reduceSpare(kept)
        replace(INDEX, new.data)
        ifStorable {
            settle(new)
            undoing { replace(SPARE, spareOf(new, kept).data) }
        }
        return new
    }

    /** As [commit], on a full disk too: the profile makes room for the index. */
    fun commitRemoval(old: LibraryIndex, objects: Objects, profile: ByteArray?): LibraryIndex {
        ifStorable { undoing { commit(old, objects, profile) } }?.let { return it }
        val current = files.index()
        current.profileFile?.let { disk.delete(files[it]) }
        val bare = commit(current, objects, null)
        return ifStorable { undoing { commit(bare, objects, profile) } } ?: bare
    }

    /** Moves an index that cannot be read out of the way of a new one. */
    fun keepDamagedIndex() {
        if (files[INDEX].exists()) disk.rename(files[INDEX], files[DAMAGED_INDEX])
    }

    private fun strays(unnamed: List<String>): Objects {
        val photos = unnamed.filter(PHOTO_NAME::matches).toSet()
        return if (photos.isEmpty()) emptyMap() else files.readable(SPARE).labelled(photos)
    }

    /** Leaves only what no index knows, so that no kill leaves a removed label behind. */
    private fun reduceSpare(kept: Objects) = if (kept.isEmpty()) {
        disk.delete(files[SPARE])
    } else {
        replace(SPARE, LibraryIndex.of(kept, null).data)
    }

    private fun spareOf(index: LibraryIndex, kept: Objects): LibraryIndex = try {
        if (kept.isEmpty()) index else LibraryIndex.of(index.objects.joined(kept), null)
    } catch (_: LimitExceeded) {
        LibraryIndex.of(kept, null) // Together they have more labels than an index can hold.
    }

    /** A damaged index and earlier profiles may describe what is being removed. */
    private fun deleteLeftovers(unnamed: List<String>) = unnamed
        .filter { it == DAMAGED_INDEX || (HASHED_NAME.matches(it) && it.endsWith(".profile")) }
        .forEach { disk.delete(files[it]) }

    private fun put(data: ByteArray, extension: String): String =
        "${sha256(data)}.$extension".also { if (!files.isWhole(it)) writePending(it, data) }

    private fun replace(name: String, data: ByteArray) {
        writePending(name, data)
        disk.sync(folder)
        disk.rename(files.pending(name), files[name])
        disk.sync(folder)
    }

    private fun writePending(name: String, data: ByteArray) {
        if (files.pending(name).exists()) disk.delete(files.pending(name))
        disk.create(files.pending(name), data)
    }

    // Another user's file, or one on a card without permissions, stays as it is.
    private fun makePrivate() = files.names()
        .filter { isOurs(it) || it == FolderLock.FILE_NAME }
        .forEach { ifStorable { disk.makePrivate(files[it]) } }

    private fun isOurs(name: String) =
        name in setOf(INDEX, SPARE, DAMAGED_INDEX) || HASHED_NAME.matches(name)
}

/** Null if the disk is full or read-only, for a [change] that the library can do without. */
internal inline fun <T> ifStorable(change: () -> T): T? = try {
    change()
} catch (_: StorageError) {
    null
}
