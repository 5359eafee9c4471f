package edgecase.demo

import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.ColorSpace
import android.graphics.ColorSpace.Named
import edgecase.InvalidInput
import edgecase.android.asPhoto
import edgecase.reduced
import java.nio.ByteBuffer
import java.util.zip.CRC32
import kotlin.math.abs
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment

private const val SIDE = 64

/** Files as cameras and editors leave them, on the framework's own decoders. */
@RunWith(RobolectricTestRunner::class)
class DecodingTest {
    private val colors = IntArray(SIDE * SIDE) { Color.rgb(it % SIDE * 4, it / SIDE * 4, 90) }
    private val picture = Bitmap.createBitmap(colors, SIDE, SIDE, Bitmap.Config.ARGB_8888)
    private val jpeg = Pictures.encoded(picture, Bitmap.CompressFormat.JPEG)
    private val png = Pictures.encoded(picture)

    @Test
    fun `a JPEG needs its pixels, and not its end marker`() {
        assertShowsPicture(jpeg.copyOf(jpeg.size - 2))
        for (lost in listOf(10, 30, jpeg.size / 4)) {
            assertFailsWith<InvalidInput>("$lost") { decoded(jpeg.copyOf(jpeg.size - lost)) }
        }
    }

    @Test
    fun `an unusable colour profile is ignored`() {
        val profile = "ICC_PROFILE\u0000\u0001\u0001too short".encodeToByteArray()
        val segment = byteArrayOf(-1, -30, 0, (profile.size + 2).toByte()) + profile
        assertShowsPicture(jpeg.copyOf(2) + segment + jpeg.drop(2))
    }

    @Test
    fun `unusable EXIF is ignored`() {
        for (exif in listOf("", "not EXIF at all", "II*\u0000")) {
            val chunk = "eXIf$exif".encodeToByteArray()
            val framed = ByteBuffer.allocate(chunk.size + 8).putInt(exif.length).put(chunk)
                .putInt(CRC32().apply { update(chunk) }.value.toInt())
            val afterHeader = 33
            assertShowsPicture(png.copyOf(afterHeader) + framed.array() + png.drop(afterHeader))
        }
    }

    @Test
    fun `wide colours are converted, and HDR is refused by name`() {
        fun encodedIn(name: Named): ByteArray {
            val space = ColorSpace.get(name)
            val stored = Bitmap.createBitmap(SIDE, SIDE, Bitmap.Config.ARGB_8888, false, space)
            Canvas(stored).drawBitmap(picture, 0f, 0f, null)
            return Pictures.encoded(stored)
        }
        assertShowsPicture(encodedIn(Named.DISPLAY_P3))
        for (name in listOf(Named.BT2020_PQ, Named.BT2020_HLG)) {
            assertContains(
                assertFailsWith<InvalidInput> {
                    decoded(encodedIn(name))
                }.message,
                "HDR"
            )
        }
    }

    private fun decoded(data: ByteArray) =
        Pictures.saved(data).asPhoto(RuntimeEnvironment.getApplication()).reduced(SIDE).toArgb()

    private fun assertShowsPicture(data: ByteArray) {
        val errors = decoded(data).zip(colors).flatMap { (found, wanted) ->
            listOf(0, 8, 16).map { abs((found shr it and 255) - (wanted shr it and 255)) }
        }
        assertTrue(errors.average() < 4, "${errors.average()}")
    }
}
