package edgecase

import edgecase.storage.FolderLock
import edgecase.storage.PARTIAL
import edgecase.storage.SHA256
import edgecase.storage.Schema
import edgecase.storage.Sealed
import edgecase.storage.UNSEALED
import edgecase.storage.damageErrors
import edgecase.storage.requireSha256
import edgecase.storage.sha256
import edgecase.storage.writeAtomically
import java.io.File
import java.nio.file.Files
import kotlinx.serialization.Serializable

/** The hashes of each label's photos. */
internal typealias Objects = Map<String, List<String>>

/**
 * A library's folder. `docs/formats.md` describes it. All calls belong inside [locked].
 *
 * Photos and profiles are named by their hash and never change. Replacing the index is thus the one
 * step that commits an edit, and a kill before or after it leaves only files that nothing names.
 */
internal class LibraryStore(private val folder: File) {
    @Serializable
    class Index(
        override val checksum: String,
        val format: String,
        val formatVersion: Int,
        val objects: List<Taught>,
        val profile: String?
    ) : Sealed {
        init {
            Labels.inOrder(objects.map { it.label })
            profile?.let(::requireSha256)
        }

        fun byLabel(): Objects = objects.associate { it.label to it.photos }
    }

    @Serializable
    class Taught(val label: String, val photos: List<String>) {
        init {
            require(photos.isNotEmpty()) { "an object has no photos" }
            photos.forEach(::requireSha256)
        }
    }

    private val schema = Schema("library", Index.serializer(), Limits.INDEX_BYTES)
    private val indexFile = folder.resolve("library.json")

    init {
        storageErrors("open the library", folder) { Files.createDirectories(folder.toPath()) }
        if (!indexFile.exists()) create()
    }

    /** Keeps other threads and processes out, and afterwards deletes what nothing names. */
    fun <T> locked(block: (Index) -> T): T = FolderLock.holding(folder) {
        val index = readIndex()
        try {
            block(index)
        } finally {
            sweep(readIndex())
        }
    }

    fun commit(objects: Objects, profile: ByteArray?) {
        val hash = profile?.let { put(it, ::profileFile) }
        val taught = Labels.inOrder(objects.keys).map { Taught(it, objects.getValue(it)) }
        val index = Index(UNSEALED, schema.format, Schema.VERSION, taught, hash)
        writeAtomically(indexFile, schema.encodeJson(index))
    }

    fun putPhoto(photo: Square): String = put(encodePpm(photo), ::photoFile)

    fun isWhole(hash: String): Boolean = wholePhoto(hash) != null

    fun readPhoto(label: String, hash: String): Square {
        val data = wholePhoto(hash) ?: throw DamagedFile(
            "${photoFile(hash)}, a photo of '$label', is missing or damaged. Restore it, or " +
                "open the library with dropDamaged = true to go on without it."
        )
        return damageErrors(photoFile(hash)) { decodePpm(data) }
    }

    fun profileFile(hash: String) = folder.resolve("$hash.profile")

    private fun photoFile(hash: String) = folder.resolve("$hash.ppm")

    private fun put(data: ByteArray, file: (hash: String) -> File) =
        sha256(data).also { writeAtomically(file(it), data) }

    private fun wholePhoto(hash: String): ByteArray? {
        val file = photoFile(hash)
        if (!file.isFile || file.length() > LARGEST_PHOTO) return null
        return storageErrors("read", file) { file.readBytes() }.takeIf { sha256(it) == hash }
    }

    private fun create() {
        val names = folder.list().orEmpty().filterNot { it.startsWith('.') }
        if (names.isNotEmpty() && indexFile.name !in names) {
            throw InvalidInput(
                "$folder is not a library: it has files, but no ${indexFile.name}. " +
                    "A new library needs a new or empty folder."
            )
        }
        // Another process may have been quicker.
        FolderLock.holding(folder) { if (!indexFile.exists()) commit(emptyMap(), null) }
    }

    private fun readIndex(): Index {
        if (!indexFile.exists()) throw DamagedFile("$indexFile is missing.")
        return schema.readJson(indexFile)
    }

    private fun sweep(index: Index) {
        val named = index.objects.flatMapTo(hashSetOf(index.profile)) { it.photos }
        for (file in folder.listFiles().orEmpty()) {
            val isOurs = HASHED.matches(file.name) || PARTIAL.matches(file.name)
            if (isOurs && file.nameWithoutExtension !in named) Files.delete(file.toPath())
        }
    }

    private companion object {
        val HASHED = Regex("""${SHA256.pattern}\.(ppm|profile)""")
        const val LARGEST_PHOTO = 4 * Limits.LARGEST_SIZE * Limits.LARGEST_SIZE
    }
}
