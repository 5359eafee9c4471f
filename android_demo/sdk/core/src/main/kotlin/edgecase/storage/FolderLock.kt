package edgecase.storage

import edgecase.InvalidInput
import edgecase.stopIfInterrupted
import edgecase.storageErrors
import java.io.File
import java.io.FileOutputStream
import java.nio.channels.FileLockInterruptionException
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.locks.ReentrantLock

/** Keeps other threads and processes out of a folder. */
internal object FolderLock {
    // A file lock belongs to the whole process, so its threads need a lock of their own.
    private val threadLocks = ConcurrentHashMap<File, ReentrantLock>()

    fun <T> holding(folder: File, block: () -> T): T = storageErrors("use", folder) {
        val threadLock = threadLocks.computeIfAbsent(folder.canonicalFile) { ReentrantLock(true) }
        if (threadLock.isHeldByCurrentThread) {
            throw InvalidInput("$folder cannot be used from a callback of its own edit.")
        }
        threadLock.lockInterruptibly()
        try {
            FileOutputStream(folder.resolve(".lock"), true).use { file ->
                try {
                    file.channel.lock()
                } catch (error: FileLockInterruptionException) {
                    stopIfInterrupted()
                    throw error
                }
                block()
            }
        } finally {
            threadLock.unlock()
        }
    }
}
