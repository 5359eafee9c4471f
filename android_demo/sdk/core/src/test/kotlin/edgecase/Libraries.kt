package edgecase

import edgecase.storage.Disk
import java.io.File
import java.nio.file.Files
import java.nio.file.attribute.PosixFilePermissions

/** Each differs from the others. The first two are "keys", and the last two "mug". */
internal val photos = Fixtures.expected.context.map { it.small }

internal val noAdapting = Progress { _, _, _ -> error("The stored profile was not used.") }

internal fun taught(folder: File) = Library(folder, Fixtures.executorch).apply {
    add("keys", photos.take(2))
    add("mug", photos.takeLast(2))
}

/** Each object's pixels. */
internal fun Library.contents(): Map<String, List<List<Byte>>> =
    labels.associateWith { label -> photos(label).map { it.rgb.asList() } }

internal fun File.firstWith(extension: String) = listFiles()!!.first { it.extension == extension }

internal fun File.photoOf(label: String, index: Int = 0) =
    resolve(LibraryFiles(this).index().objects.getValue(label)[index].file)

internal fun File.modes() =
    listFiles()!!.map { PosixFilePermissions.toString(Files.getPosixFilePermissions(it.toPath())) }

/** The real disk, with a call of [before] ahead of each step. It gets the bytes to be written. */
internal class WatchedDisk(private val before: (step: String, File, ByteArray?) -> Unit) : Disk() {
    override fun create(file: File, data: ByteArray) {
        before("create", file, data)
        super.create(file, data)
    }

    override fun rename(file: File, target: File) {
        before("rename", target, null)
        super.rename(file, target)
    }

    override fun delete(file: File) {
        before("delete", file, null)
        super.delete(file)
    }

    override fun sync(folder: File) {
        before("sync", folder, null)
        super.sync(folder)
    }
}

/** A disk with no room beyond what [folder] holds now. A refused write leaves an empty file. */
internal fun fullDisk(folder: File): Disk {
    fun used() = folder.listFiles()!!.sumOf { it.length() }
    val capacity = used()
    return WatchedDisk { _, file, data ->
        if (data != null && used() + data.size > capacity) {
            file.createNewFile()
            throw StorageError("No space left on device")
        }
    }
}

/** Keeps frames as PPM, so that numbers can be compared with Python's. */
internal object Lossless : PhotoFile() {
    override fun encode(kept: Frame) =
        with(kept) { "P6\n$width $height\n255\n".encodeToByteArray() + rgb }

    override fun decode(data: ByteArray, file: File) = decodePpm(data)
}
