package edgecase.demo

import android.graphics.Bitmap
import android.graphics.Matrix
import android.graphics.PixelFormat
import android.graphics.Rect
import android.media.Image
import android.util.Size
import androidx.camera.core.ImageInfo
import androidx.camera.core.ImageProxy
import java.nio.ByteBuffer
import org.mockito.MockMakers
import org.mockito.Mockito

/** For a class whose constructor Android hides. [answer] gets the method's name. */
inline fun <reified T> standIn(noinline answer: (String) -> Any?): T = Mockito.mock(
    T::class.java,
    Mockito.withSettings().stubOnly().mockMaker(MockMakers.SUBCLASS).defaultAnswer {
        answer(it.method.name)
    }
)

fun plane(bytes: ByteArray, rowStride: Int, pixelStride: Int): Image.Plane = standIn { call ->
    mapOf("getRowStride" to rowStride, "getPixelStride" to pixelStride)[call]
        ?: ByteBuffer.wrap(bytes)
}

/** A frame as CameraX hands it over. Closing it wipes its [buffers], as reusing them would. */
class CameraFrame(
    private val format: Int,
    private val size: Size,
    private val buffers: List<Buffer>,
    private val crop: Rect = Rect(0, 0, size.width, size.height),
    private val rotation: Int = 0
) {
    class Buffer(val bytes: ByteArray, val rowStride: Int, val pixelStride: Int)

    var reads = 0
        private set
    var closings = 0
        private set

    private val image: Image = standIn { call ->
        check(closings == 0)
        when (call) {
            "getFormat" -> format

            "getWidth" -> size.width

            "getHeight" -> size.height

            else -> buffers.map { plane(it.bytes, it.rowStride, it.pixelStride) }.toTypedArray()
                .also { reads++ }
        }
    }

    val proxy: ImageProxy = standIn { call ->
        when (call) {
            "getImage" -> image
            "getCropRect" -> crop
            "getImageInfo" -> standIn<ImageInfo> { rotation }
            "close" -> null.also { close() }
            else -> error("$call is not expected.")
        }
    }

    private fun close() {
        buffers.forEach { it.bytes.fill(0) }
        closings++
    }

    companion object {
        fun of(
            picture: Bitmap,
            crop: Rect = Rect(0, 0, picture.width, picture.height),
            rotation: Int = 0
        ): CameraFrame {
            val bytes = ByteBuffer.allocate(4 * picture.width * picture.height)
            val pixels = IntArray(picture.width * picture.height)
            picture.getPixels(pixels, 0, picture.width, 0, 0, picture.width, picture.height)
            pixels.forEach { bytes.putInt(it.rotateLeft(8)) }
            val size = Size(picture.width, picture.height)
            val buffer = Buffer(bytes.array(), 4 * picture.width, 4)
            return CameraFrame(PixelFormat.RGBA_8888, size, listOf(buffer), crop, rotation)
        }
    }
}

fun Bitmap.turned(degrees: Int): Bitmap {
    val turn = Matrix().apply { postRotate(degrees.toFloat()) }
    return Bitmap.createBitmap(this, 0, 0, width, height, turn, false)
}
