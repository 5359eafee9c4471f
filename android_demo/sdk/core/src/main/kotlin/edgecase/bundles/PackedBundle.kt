package edgecase

import edgecase.storage.FolderLock
import edgecase.storage.PARTIAL
import edgecase.storage.writeAtomically
import java.io.File
import java.io.InputStream
import java.nio.file.Files

/**
 * A bundle that can only be read as streams, such as an app's assets. Engines need files.
 *
 * @param name what errors call it.
 * @param open gives the file at a path of the manifest.
 */
public class PackedBundle(private val name: String, private val open: (String) -> InputStream) {
    public val manifest: Manifest = storageErrors("read", name) {
        open(Manifest.FILE_NAME).use { Manifest.read(it, "$name/${Manifest.FILE_NAME}") }
    }

    /** Makes [folder] a bundle with the files of [format]. Those that are whole are not copied. */
    public fun unpack(format: Format, folder: File) {
        storageErrors("create", folder) { Files.createDirectories(folder.toPath()) }
        FolderLock.holding(folder) {
            folder.walk().filter { PARTIAL.matches(it.name) }.forEach(File::delete)
            for (file in format.files + manifest.reference) {
                if (file.problemIn(folder) != null) copy(file.path, folder)
            }
            if (!holdsManifest(folder)) copy(Manifest.FILE_NAME, folder)
        }
    }

    private fun holdsManifest(folder: File): Boolean {
        val copy = folder.resolve(Manifest.FILE_NAME)
        val original = open(Manifest.FILE_NAME).use { it.readBytes() }
        return copy.length() == original.size.toLong() && copy.readBytes().contentEquals(original)
    }

    private fun copy(path: String, folder: File) = storageErrors("read", "$name/$path") {
        open(path).use { source -> writeAtomically(folder.resolve(path)) { source.copyTo(it) } }
    }
}
