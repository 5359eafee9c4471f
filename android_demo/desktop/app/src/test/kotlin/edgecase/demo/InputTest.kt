package edgecase.demo

import android.graphics.Bitmap
import android.graphics.Color
import android.graphics.ImageFormat
import android.media.ExifInterface
import android.media.Image
import android.net.Uri
import edgecase.EngineUnavailable
import edgecase.InvalidInput
import edgecase.Library
import edgecase.Orientation
import edgecase.Photo
import edgecase.StorageError
import edgecase.android.AssetBundle
import edgecase.android.asPhoto
import edgecase.android.toBitmap
import edgecase.android.toPhoto
import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx
import edgecase.reduced
import java.io.File
import java.nio.ByteBuffer
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment

/** The SDK's Android layer, on the framework's own bitmaps and decoders. */
@RunWith(RobolectricTestRunner::class)
class InputTest {
    private val context = RuntimeEnvironment.getApplication()

    private fun quadrants(width: Int, height: Int): Bitmap {
        val colors = listOf(Color.RED, Color.GREEN, Color.BLUE, Color.BLACK)
        val pixels = IntArray(width * height) {
            colors[it % width * 2 / width + it / width * 2 / height * 2]
        }
        return Bitmap.createBitmap(pixels, width, height, Bitmap.Config.ARGB_8888)
    }

    /** The top bit of each channel, at each corner. */
    private fun Photo.corners() =
        reduced(8).toArgb().slice(listOf(0, 7, 56, 63)).map { it and 0x808080 }

    @Test
    fun `the README's lines work`() {
        val (keys, others) = Pictures.context.values.toList()
        val uris = keys.map { Pictures.saved(Pictures.encoded(it)) }
        AssetBundle(context).load(ExecuTorch).use { bundle ->
            val library = Library(File(context.noBackupFilesDir, "things"), bundle)
            library.add("keys", uris.map { it.asPhoto(context) })
            library.add("mug", others.map { it.asPhoto() })
            assertEquals("keys", library.predict(keys[0].asPhoto()).knownLabel)
            assertTrue(library.photos("keys").first().toBitmap().sameAs(keys[0]))
        }
    }

    @Test
    fun `a JPEG is turned by its EXIF orientation, and decoded at a reduced scale`() {
        val stored = quadrants(400, 300)
        for (value in 1..8) {
            val uri = Pictures.saved(Pictures.encoded(stored, Bitmap.CompressFormat.JPEG))
            val exif = ExifInterface(uri.path!!)
            exif.setAttribute(ExifInterface.TAG_ORIENTATION, "$value")
            exif.saveAttributes()
            val photo = uri.asPhoto(context)
            assertEquals(stored.asPhoto(Orientation.fromExif(value)).corners(), photo.corners())
            assertEquals(150, photo.decode(64).run { minOf(width, height) })
        }
    }

    @Test
    fun `a transparent bitmap is white, and unreadable input is refused`() {
        val bitmap = Bitmap.createBitmap(4, 4, Bitmap.Config.ARGB_8888)
        val photo = bitmap.asPhoto()
        assertEquals(setOf(Color.WHITE), photo.reduced(4).toArgb().toSet())
        bitmap.recycle()
        assertFailsWith<InvalidInput> { photo.reduced(4) }
        val missing = Uri.fromFile(context.cacheDir.resolve("missing.jpg"))
        assertFailsWith<StorageError> { missing.asPhoto(context).reduced(4) }
    }

    @Test
    fun `a camera frame is turned upright, and outlives its buffers`() {
        val frame = Frame(ImageFormat.YUV_420_888)
        val photo = frame.use { it.toPhoto(rotationDegrees = 90) }
        val (black, white) = Color.BLACK to Color.WHITE
        assertEquals(listOf(black, white, black, black), photo.reduced(2).toArgb().asList())
        assertFailsWith<InvalidInput> { frame.toPhoto(0) }
        assertFailsWith<InvalidInput> { Frame(ImageFormat.JPEG).toPhoto(0) }
    }

    @Test
    fun `assets are unpacked once, an old bundle's copy goes, and gaps are explained`() {
        val assets = AssetBundle(context)
        val folder = assets.unpack(assets.formats.single())
        val model = folder.resolve("model.pte").apply { setLastModified(1000) }
        val stale = folder.resolveSibling("older").apply { mkdir() }
        assets.load(ExecuTorch).close()
        assertEquals(1000, model.lastModified())
        assertFalse(stale.exists())
        assertTrue(folder.startsWith(context.noBackupFilesDir))
        assertFailsWith<EngineUnavailable> { assets.load(Onnx) }
        assertFailsWith<InvalidInput> { AssetBundle(context, "elsewhere") }
    }

    /** 2 x 2, with padded rows, and white at the top left. */
    private class Frame(private val pixelFormat: Int) : Image() {
        private val luma = byteArrayOf(-1, 0, 99, 99, 0, 0)
        private var open = true

        override fun getFormat() = pixelFormat.also { check(open) }

        override fun getWidth() = 2

        override fun getHeight() = 2

        override fun getTimestamp() = 0L

        override fun getTransform() = 0

        override fun getScalingMode() = 0

        override fun getPlanes() =
            arrayOf(plane(luma), plane(byteArrayOf(-128)), plane(byteArrayOf(-128)))

        override fun close() {
            open = false
            luma.fill(0)
        }

        private fun plane(bytes: ByteArray): Plane = object : Plane() {
            override fun getRowStride() = 4

            override fun getPixelStride() = 1

            override fun getBuffer() = ByteBuffer.wrap(bytes)
        }
    }
}
