package edgecase.demo

import android.content.ContentProvider
import android.content.ContentValues
import android.content.pm.ProviderInfo
import android.graphics.Bitmap
import android.graphics.Color
import android.graphics.ImageFormat
import android.media.ExifInterface
import android.media.Image
import android.net.Uri
import edgecase.EngineUnavailable
import edgecase.InvalidInput
import edgecase.JpegCodec
import edgecase.Library
import edgecase.Orientation
import edgecase.Photo
import edgecase.Precision
import edgecase.StorageError
import edgecase.android.AssetBundle
import edgecase.android.asClip
import edgecase.android.asPhoto
import edgecase.android.toBitmap
import edgecase.android.toPhoto
import edgecase.onnx.Onnx
import edgecase.reduced
import edgecase.reducedFrame
import java.io.File
import java.io.IOException
import java.util.ServiceLoader
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import kotlinx.coroutines.runBlocking
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.shadows.ShadowContentResolver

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
    fun `files and bitmaps are taught and recognised`() = runBlocking {
        val (keys, others) = Pictures.context.values.toList()
        val uris = keys.map { Pictures.saved(Pictures.encoded(it)) }
        AssetBundle(context).awaitLoad(Onnx).use { bundle ->
            val library = Library(File(context.noBackupFilesDir, "things"), bundle)
            library.add("keys", uris.map { it.asPhoto(context) })
            library.add("mug", others.map { it.asPhoto() })
            assertEquals("keys", library.predict(keys[0].asPhoto()).knownLabel)
            val kept = library.photos("keys").first().toBitmap()
            assertEquals(keys[0].run { width to height }, kept.width to kept.height)
            val stored = File(context.noBackupFilesDir, "things").walk().first {
                it.extension ==
                    "jpg"
            }
            assertEquals(null, Regex("ICC_PROFILE|Exif").find(stored.readText(Charsets.ISO_8859_1)))
        }
    }

    @Test
    fun `Android's codec is the one that libraries find, and keeps the colours`() {
        val codec = ServiceLoader.load(
            JpegCodec::class.java,
            JpegCodec::class.java.classLoader
        ).single()
        val frame = quadrants(400, 300).asPhoto().reducedFrame()
        assertEquals(frame.corners(), codec.decode(codec.encode(frame, 90)).corners())
        assertFailsWith<IOException> { codec.decode(ByteArray(9)) }
    }

    @Test
    fun `a video that is missing, or has no frames to count, is refused`() {
        val missing = Uri.fromFile(File(context.cacheDir, "missing.mp4"))
        assertFailsWith<StorageError> { missing.asClip(context).forEachFrame {} }
        val empty = Pictures.saved(ByteArray(9))
        assertFailsWith<InvalidInput> { empty.asClip(context).forEachFrame {} }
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
    fun `whatever a provider throws is a refusal`() {
        val uri = Uri.parse("content://gallery/1")
        for (fault in listOf(
            IllegalArgumentException(),
            IllegalStateException(),
            NullPointerException()
        )) {
            val provider = object : ContentProvider() {
                override fun onCreate() = true

                override fun getType(uri: Uri) = throw fault

                override fun openFile(uri: Uri, mode: String) = throw fault

                override fun query(
                    uri: Uri,
                    columns: Array<String>?,
                    where: String?,
                    values: Array<String>?,
                    order: String?
                ) = throw fault

                override fun insert(uri: Uri, row: ContentValues?) = throw fault

                override fun update(
                    uri: Uri,
                    row: ContentValues?,
                    where: String?,
                    values: Array<String>?
                ) = throw fault

                override fun delete(uri: Uri, where: String?, values: Array<String>?) = throw fault
            }
            provider.attachInfo(context, ProviderInfo().apply { authority = uri.authority })
            ShadowContentResolver.registerProviderInternal(uri.authority, provider)
            val error = assertFailsWith<StorageError> { uri.asPhoto(context).reduced(4) }
            assertEquals(fault, error.cause)
        }
    }

    @Test
    fun `a camera frame is turned upright, and outlives its buffers`() {
        val frame = frame(ImageFormat.YUV_420_888)
        val photo = frame.use { it.toPhoto(rotationDegrees = 90) }
        val (black, white) = Color.BLACK to Color.WHITE
        assertEquals(listOf(black, white, black, black), photo.reduced(2).toArgb().asList())
        assertFailsWith<InvalidInput> { frame.toPhoto(0) }
        assertFailsWith<InvalidInput> { frame(ImageFormat.JPEG).toPhoto(0) }
    }

    @Test
    fun `assets are unpacked once, an old bundle's copy goes, and gaps are explained`() {
        val assets = AssetBundle(context)
        val folder = assets.unpack(assets.formats.single())
        val model = folder.resolve("inference.onnx").apply { setLastModified(1000) }
        val stale = folder.resolveSibling("older").apply { mkdir() }
        assets.load(Onnx).close()
        assertEquals(1000, model.lastModified())
        assertFalse(stale.exists())
        assertTrue(folder.startsWith(context.noBackupFilesDir))
        assertFailsWith<EngineUnavailable> { assets.load(Onnx, precision = Precision.INT8) }
        assertFailsWith<InvalidInput> { AssetBundle(context, "elsewhere") }
    }

    /** 2 x 2, with padded rows, and white at the top left. */
    private fun frame(format: Int): Image {
        val luma = byteArrayOf(-1, 0, 99, 99, 0, 0)
        val planes = listOf(luma, byteArrayOf(-128), byteArrayOf(-128))
            .map { plane(it, rowStride = 4, pixelStride = 1) }.toTypedArray()
        var open = true
        return standIn { call ->
            check(open)
            when (call) {
                "getFormat" -> format

                "getPlanes" -> planes

                "close" -> {
                    open = false
                    luma.fill(0)
                    null
                }

                else -> 2
            }
        }
    }
}
