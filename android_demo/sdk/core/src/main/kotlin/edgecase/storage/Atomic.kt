package edgecase.storage

import edgecase.storageErrors
import java.io.File
import java.io.OutputStream
import java.nio.file.Files
import java.nio.file.StandardCopyOption.ATOMIC_MOVE
import java.util.UUID

/** The name of a file whose writer has not finished, or was killed. */
internal val PARTIAL = Regex("""\..*\.partial""")

/** Replaces [file] by what [write] gives, entirely or not at all. */
internal fun writeAtomically(file: File, write: (OutputStream) -> Unit) {
    storageErrors("write", file) {
        val target = file.canonicalFile // Write through a symbolic link, not over it.
        val draft = target.resolveSibling(".${UUID.randomUUID()}.partial")
        Files.createDirectories(draft.toPath().parent)
        try {
            draft.outputStream().use {
                write(it)
                it.fd.sync()
            }
            Files.move(draft.toPath(), target.toPath(), ATOMIC_MOVE)
        } finally {
            draft.delete()
        }
    }
}

internal fun writeAtomically(file: File, data: ByteArray) = writeAtomically(file) { it.write(data) }
