package edgecase.storage

import edgecase.storageErrors
import java.io.File
import java.io.OutputStream
import java.nio.channels.AsynchronousFileChannel
import java.nio.file.Files
import java.nio.file.StandardCopyOption.ATOMIC_MOVE
import java.nio.file.attribute.PosixFilePermissions

private val OWNER_FILE = PosixFilePermissions.fromString("rw-------")
private val OWNER_FOLDER = PosixFilePermissions.fromString("rwx------")

/** Creates a file with mode 0600. */
internal val PRIVATE = PosixFilePermissions.asFileAttribute(OWNER_FILE)

/** The steps by which private files change. An interrupt stops none of them halfway. */
internal open class Disk {
    /** Writes a new file that only its owner can read, and waits until it is on the disk. */
    open fun create(file: File, data: ByteArray) = storageErrors("write", file) {
        Files.createFile(file.toPath(), PRIVATE)
        file.writeSynced { it.write(data) }
    }

    open fun rename(file: File, target: File): Unit = storageErrors("rename", file) {
        Files.move(file.toPath(), target.toPath(), ATOMIC_MOVE)
    }

    open fun delete(file: File): Unit = storageErrors("delete", file) {
        Files.deleteIfExists(file.toPath())
    }

    /** Waits until the folder's new names would survive a loss of power. */
    open fun sync(folder: File) = storageErrors("sync", folder) {
        // An interrupt would close a FileChannel.
        AsynchronousFileChannel.open(folder.toPath()).use { it.force(true) }
    }

    fun makePrivate(file: File): Unit = storageErrors("change the permissions of", file) {
        Files.setPosixFilePermissions(file.toPath(), OWNER_FILE)
    }

    /** Makes [folder], for its owner alone, unless it exists. */
    fun createFolder(folder: File) = storageErrors("create", folder) {
        if (!folder.isDirectory) {
            val parent = folder.absoluteFile.parentFile.apply { mkdirs() }
            val private = PosixFilePermissions.asFileAttribute(OWNER_FOLDER)
            Files.createDirectories(folder.toPath(), private)
            sync(parent)
        }
    }
}

internal fun File.writeSynced(write: (OutputStream) -> Unit) = outputStream().use {
    write(it)
    it.fd.sync()
}
