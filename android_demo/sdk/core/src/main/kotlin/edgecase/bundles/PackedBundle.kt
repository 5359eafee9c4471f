package edgecase

import edgecase.storage.Disk
import edgecase.storage.FolderLock
import edgecase.storage.PARTIAL
import edgecase.storage.writeAtomically
import java.io.File
import java.io.FileNotFoundException
import java.io.InputStream

/**
 * A bundle that can only be read as streams, such as an app's assets. Engines need files.
 *
 * @param name what errors call it.
 * @param open gives the file at a path of the manifest, or throws [FileNotFoundException].
 */
public class PackedBundle(private val name: String, private val open: (String) -> InputStream) {
    private val manifestData = storageErrors("read", name) {
        open(Manifest.FILE_NAME).use { Manifest.schema.readBytes(it, name) }
    }

    public val manifest: Manifest =
        Manifest.schema.decodeJson(manifestData, "$name/${Manifest.FILE_NAME}")

    /** Makes [folder] a bundle with the files of [format]. Those that are whole are not copied. */
    public fun unpack(format: Format, folder: File): Unit = unpacked(format, folder) {}

    /** Unpacks [format] to [folder], which nothing else may write to, and loads it. */
    @JvmOverloads
    public fun load(
        format: Format,
        folder: File,
        engine: Engine,
        threads: Int = ModelBundle.DEFAULT_THREADS
    ): ModelBundle = unpacked(format, folder) {
        try {
            ModelBundle.load(folder, engine, threads, format.precision)
        } catch (_: StorageError) {
            // A full disk has no room for a private copy, and an app must still start, to remove
            // objects. These files were just checked, and we only ever replace them by renaming.
            ModelBundle.start(
                folder,
                manifest,
                format,
                engine,
                threads,
                Background.read(folder, manifest)
            )
        }
    }

    private fun <T> unpacked(format: Format, folder: File, use: () -> T): T {
        Disk().createFolder(folder)
        return FolderLock.take(folder).use {
            folder.walk().filter { PARTIAL.matches(it.name) }.forEach(File::delete)
            val optional = listOf(manifest.reference).filter(::holds)
            for (file in format.files + manifest.neededFiles + optional) {
                if (!file.isWholeIn(folder)) copy(file, folder)
            }
            val copy = folder.resolve(Manifest.FILE_NAME)
            if (!holdsManifest(copy)) writeAtomically(copy) { it.write(manifestData) }
            use()
        }
    }

    private fun holds(file: BundleFile): Boolean = storageErrors("read", "$name/${file.path}") {
        try {
            open(file.path).use { true }
        } catch (_: FileNotFoundException) {
            false
        }
    }

    private fun holdsManifest(copy: File): Boolean = copy.length() == manifestData.size.toLong() &&
        Manifest.schema.readBytes(copy).contentEquals(manifestData)

    private fun copy(file: BundleFile, folder: File) = storageErrors("read", "$name/${file.path}") {
        open(file.path).use { source ->
            writeAtomically(folder.resolve(file.path)) {
                file.copy(source, it, "$name/${file.path}")
            }
        }
    }
}
