package edgecase

import edgecase.storage.damageErrors
import java.io.File
import java.io.IOException

/** How a library keeps a photo: its whole upright frame, as a small JPEG with no metadata. */
internal open class PhotoFile {
    /** At the best quality that fits. A frame that fits at none is halved. */
    open fun encode(kept: Frame): ByteArray = generateSequence(kept) {
        it.resized(it.whole, (it.width + 1) / 2, (it.height + 1) / 2)
    }
        .filter { maxOf(it.width, it.height) <= LONGEST_SIDE }
        .flatMap { frame -> QUALITIES.asSequence().map { platformCodec.encode(frame, it) } }
        .first { it.size <= MOST_BYTES }

    /** The pixels in [data], which is what [file] holds. */
    open fun decode(data: ByteArray, file: File): Pixels = try {
        damageErrors(file) {
            if (file.extension == "ppm") decodePpm(data) else platformCodec.decode(data)
        }
    } catch (error: IOException) {
        throw DamagedFile("$file is damaged: it is not a JPEG.", error)
    }

    companion object {
        const val MOST_BYTES = 80_000
        private val QUALITIES = 90 downTo 30 step 10

        /** Well within what every JPEG codec takes. */
        private const val LONGEST_SIDE = 8192
    }
}
