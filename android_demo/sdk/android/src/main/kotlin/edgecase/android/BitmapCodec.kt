package edgecase.android

import android.graphics.Bitmap
import android.graphics.BitmapFactory
import edgecase.Frame
import edgecase.JpegCodec
import edgecase.Pixels
import edgecase.StorageError
import java.io.ByteArrayOutputStream
import java.io.IOException
import java.nio.ByteBuffer

private const val MARKER_BYTES = 2
private const val START_OF_SCAN = 0xFFDA
private val METADATA = 0xFFE1..0xFFEF

/** Android's JPEG codec. `META-INF/services` names it, which is how a library gets it. */
internal class BitmapCodec : JpegCodec {
    override fun encode(frame: Frame, quality: Int): ByteArray {
        val data = ByteArrayOutputStream()
        val bitmap = frame.toBitmap()
        val isWritten = bitmap.compress(Bitmap.CompressFormat.JPEG, quality, data)
        bitmap.recycle()
        if (!isWritten) throw StorageError("Android could not encode a photo as a JPEG.")
        return withoutMetadata(data.toByteArray())
    }

    override fun decode(data: ByteArray): Pixels =
        BitmapFactory.decodeByteArray(data, 0, data.size)?.asPhoto()
            ?: throw IOException("It is not a JPEG")
}

/** Android 15 may write a colour profile, even for sRGB. */
private fun withoutMetadata(jpeg: ByteArray): ByteArray {
    fun number(at: Int) = ByteBuffer.wrap(jpeg).getChar(at).code
    val kept = ByteArrayOutputStream().apply { write(jpeg, 0, MARKER_BYTES) }
    var at = MARKER_BYTES
    while (number(at) != START_OF_SCAN) {
        val length = MARKER_BYTES + number(at + MARKER_BYTES)
        if (number(at) !in METADATA) kept.write(jpeg, at, length)
        at += length
    }
    return kept.apply { write(jpeg, at, jpeg.size - at) }.toByteArray()
}
