package edgecase.storage

import edgecase.InvalidInput
import edgecase.storageErrors
import java.io.Closeable
import java.io.File
import java.nio.channels.FileChannel
import java.nio.file.StandardOpenOption.CREATE
import java.nio.file.StandardOpenOption.WRITE
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.locks.ReentrantLock

/** Keeps other threads, and other processes of any SDK, out of a folder until it is closed. */
internal class FolderLock private constructor(
    private val threadLock: ReentrantLock,
    private val file: FileChannel
) : Closeable {
    override fun close() = try {
        file.close()
    } finally {
        threadLock.unlock()
    }

    companion object {
        const val FILE_NAME = ".lock"
        private const val RETRY_MS = 10L

        // A POSIX record lock belongs to the whole process, and closing any descriptor of the file
        // drops it. So threads take turns before they open the file.
        private val threadLocks = ConcurrentHashMap<File, ReentrantLock>()

        fun take(folder: File): FolderLock = storageErrors("lock", folder) {
            val threadLock =
                threadLocks.computeIfAbsent(folder.canonicalFile) { ReentrantLock(true) }
            if (threadLock.isHeldByCurrentThread) {
                throw InvalidInput("$folder cannot be edited or opened from inside its own edit.")
            }
            threadLock.lockInterruptibly()
            try {
                FolderLock(threadLock, locked(folder.resolve(FILE_NAME)))
            } catch (error: Throwable) {
                threadLock.unlock()
                throw error
            }
        }

        private fun locked(file: File): FileChannel {
            val channel = FileChannel.open(file.toPath(), setOf(CREATE, WRITE), PRIVATE)
            try {
                // The kernel knows nothing of threads. To it, two processes that each hold one
                // folder and block on the other's are in a deadlock.
                while (channel.tryLock() == null) Thread.sleep(RETRY_MS)
                return channel
            } catch (error: Throwable) {
                channel.close()
                throw error
            }
        }
    }
}
