package edgecase

import edgecase.storage.SHA256
import edgecase.storage.sha256
import java.io.File
import java.io.FileNotFoundException
import java.io.InputStream

internal const val INDEX = "library.json"
internal const val SPARE = "library.spare.json"
internal const val DAMAGED_INDEX = "library.damaged.json"

/** The name of a photo or a profile. */
internal val HASHED_NAME = Regex("""${SHA256.pattern}\.(ppm|jpg|profile)""")

/** Reads a library's folder. Nothing here writes, or needs the lock. */
internal class LibraryFiles(val folder: File, val photoFile: PhotoFile = PhotoFile()) {
    operator fun get(name: String): File = folder.resolve(name)

    /** Where the file of this [name] lies while it is on its way in or out. */
    fun pending(name: String): File = folder.resolve(".$name.pending")

    fun names(): List<String> =
        folder.list()?.sorted() ?: throw StorageError("Cannot list the files of $folder.")

    /** The names of those of our files that are [pending]. */
    fun pendingNames(): List<String> = names()
        .mapNotNull { PENDING.matchEntire(it)?.groupValues?.last() }
        .filter { it == INDEX || it == SPARE || HASHED_NAME.matches(it) }

    fun index(name: String = INDEX): LibraryIndex {
        if (!this[name].isFile) throw DamagedFile("${this[name]} is missing. $RECOVER")
        return try {
            LibraryIndex.read(this[name])
        } catch (error: DamagedFile) {
            throw DamagedFile("${error.message} $RECOVER", error)
        }
    }

    /** The index or its spare, unless it is missing or damaged. */
    fun readable(name: String): LibraryIndex? = try {
        index(name)
    } catch (_: DamagedFile) {
        null
    }

    /** That of the index now, which is empty if there is none. */
    fun stamp(): Stamp = opened(this[INDEX]) { stream ->
        val start = ByteArray(LibraryIndex.STAMP_BYTES)
        start.take(maxOf(0, stream.read(start)))
    }.orEmpty()

    /** Whether the photo or profile of this [name] is as it was stored. */
    fun isWhole(name: String): Boolean = whole(name) != null

    /** Whether it is whole, and not pending. */
    fun isInPlace(name: String): Boolean = contents(this[name], name)?.hashesTo(name) == true

    fun photo(label: String, photo: StoredPhoto): Pixels {
        val file = this[photo.file]
        val data = whole(photo.file) ?: throw DamagedFile(
            "$file, ${aPhotoOf(label)}, is missing or damaged. Restore it, or open the " +
                "library with dropDamaged = true to go on without it."
        )
        return photoFile.decode(data, file)
    }

    /** What lies under [name] or its pending name. An edit may move it after the first look. */
    fun candidates(name: String): Sequence<ByteArray> =
        sequenceOf(this[name], pending(name), this[name]).mapNotNull { contents(it, name) }

    private fun whole(name: String): ByteArray? = candidates(name).find { it.hashesTo(name) }

    private fun contents(file: File, name: String): ByteArray? {
        val limit = if (PHOTO_NAME.matches(name)) LARGEST_PHOTO else Limits.PROFILE_BYTES
        return if (file.length() > limit) null else opened(file) { it.readBytes() }
    }

    private fun ByteArray.hashesTo(name: String) = sha256(this) == name.substringBefore('.')

    /** Null if there is no such file. */
    private fun <T> opened(file: File, read: (InputStream) -> T): T? = storageErrors("read", file) {
        try {
            file.inputStream().use(read)
        } catch (error: FileNotFoundException) {
            // Java says the same of a file that it may not read.
            if (file.isFile && !file.canRead()) throw error else null
        }
    }

    private companion object {
        val PENDING = Regex("""\.(.+)\.pending""")
        const val LARGEST_PHOTO = 4 * Limits.LARGEST_SIZE * Limits.LARGEST_SIZE
        const val RECOVER = "Open the library with recover = true to take its photos back."
    }
}
