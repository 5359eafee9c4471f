package edgecase.storage

import edgecase.storageErrors
import java.io.File
import java.io.OutputStream
import java.nio.file.Files
import java.util.UUID

/** The name of a file that [writeAtomically] has not finished, or was killed in writing. */
internal val PARTIAL = Regex("""\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.partial""")

/** Replaces [file] by what [write] gives, entirely or not at all. */
internal fun writeAtomically(file: File, disk: Disk = Disk(), write: (OutputStream) -> Unit) {
    storageErrors("write", file) {
        val target = file.canonicalFile // Write through a symbolic link, not over it.
        val draft = target.resolveSibling(".${UUID.randomUUID()}.partial")
        val folder = Files.createDirectories(draft.toPath().parent).toFile()
        try {
            draft.writeSynced(write)
            disk.rename(draft, target)
            disk.sync(folder)
        } finally {
            draft.delete()
        }
    }
}
