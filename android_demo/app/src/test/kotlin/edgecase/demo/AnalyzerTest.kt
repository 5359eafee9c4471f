package edgecase.demo

import android.graphics.Bitmap
import android.graphics.Color
import android.graphics.ImageFormat
import android.graphics.PixelFormat
import android.graphics.Rect
import android.util.Size
import edgecase.BundleClosed
import edgecase.InvalidInput
import edgecase.Library
import edgecase.ModelBundle
import edgecase.Photo
import edgecase.Pixels
import edgecase.Tracker
import edgecase.android.AssetBundle
import edgecase.android.asPhoto
import edgecase.android.toBitmap
import edgecase.camerax.LiveAnalyzer
import edgecase.camerax.Sighting
import edgecase.onnx.Onnx
import edgecase.reducedFrame
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertSame
import kotlin.test.assertTrue
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.async
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment

@RunWith(RobolectricTestRunner::class)
class AnalyzerTest {
    private val context = RuntimeEnvironment.getApplication()
    private val analyzer = LiveAnalyzer()
    private val desk = Pictures.sample("find/desk")

    private fun taken(frame: CameraFrame): Pixels = runBlocking {
        val next = async(start = CoroutineStart.UNDISPATCHED) { analyzer.awaitFrame() }
        analyzer.analyze(frame.proxy)
        next.await()
    }

    private fun Photo.colors() = reducedFrame().run { width to toArgb().asList() }

    /** Offers frames until the analyzer reads one, which it gives. */
    private suspend fun offer(frame: () -> CameraFrame): CameraFrame {
        while (true) {
            frame().run {
                analyzer.analyze(proxy)
                assertEquals(1, closings)
                if (reads > 0) return this
            }
            delay(5)
        }
    }

    private fun withLibrary(test: suspend CoroutineScope.(Library, ModelBundle) -> Unit) =
        AssetBundle(context).load(Onnx).use { bundle ->
            val library = Library(context.noBackupFilesDir.resolve("things"), bundle)
            for (label in listOf("blue square", "red ball")) {
                library.add(label, Pictures.samplesOf(label).map { it.asPhoto() })
            }
            runBlocking { withTimeout(5.minutes) { test(library, bundle) } }
        }

    @Test
    fun `any crop of a frame is turned upright, in each layout that cameras use`() {
        val random = Random(0)
        repeat(60) {
            val (width, height) = List(2) { 2 * random.nextInt(2, 12) }
            val (left, top) = random.nextInt(width) to random.nextInt(height)
            val crop = Rect(left, top, random.nextInt(left, width), random.nextInt(top, height))
                .apply { set(left, top, right + 1, bottom + 1) }

            // Rows are padded but for the last. Chroma is planar or interleaved.
            fun buffer(across: Int, down: Int, step: Int, bytes: Int = 1): CameraFrame.Buffer {
                val stride = across * step + random.nextInt(4)
                val size = (down - 1) * stride + (across - 1) * step + bytes
                return CameraFrame.Buffer(random.nextBytes(size), stride, step)
            }
            val isYuv = random.nextBoolean()
            val step = random.nextInt(1, 3)
            val buffers = if (isYuv) {
                // A chroma sample is shared by four pixels, which an odd crop cannot keep.
                crop.set(left / 2 * 2, top / 2 * 2, crop.right, crop.bottom)
                listOf(buffer(width, height, 1)) + List(2) { buffer(width / 2, height / 2, step) }
            } else {
                listOf(buffer(width, height, 4, bytes = 4))
            }
            val format = if (isYuv) ImageFormat.YUV_420_888 else PixelFormat.RGBA_8888
            fun frame(part: Rect, rotation: Int) = CameraFrame(
                format,
                Size(width, height),
                buffers.map { CameraFrame.Buffer(it.bytes.clone(), it.rowStride, it.pixelStride) },
                part,
                rotation
            )
            val whole = taken(frame(Rect(0, 0, width, height), 0)).reducedFrame().toBitmap()
            val part = Bitmap.createBitmap(whole, crop.left, crop.top, crop.width(), crop.height())
            val rotation = 90 * random.nextInt(4)
            assertEquals(
                part.turned(rotation).asPhoto().colors(),
                taken(frame(crop, rotation)).colors()
            )
        }
    }

    @Test
    fun `an odd crop of a YUV frame has the right brightness`() {
        val luma = CameraFrame.Buffer(ByteArray(16) { it.toByte() }, 4, 1)
        val grey = List(2) { CameraFrame.Buffer(ByteArray(4) { -128 }, 2, 1) }
        val frame =
            CameraFrame(ImageFormat.YUV_420_888, Size(4, 4), listOf(luma) + grey, Rect(1, 3, 4, 4))
        assertEquals(listOf(13, 14, 15), taken(frame).colors().second.map(Color::green))
    }

    @Test
    fun `a frame that cannot be used is closed, and refused in the coroutine that waits`() {
        val frames = listOf(
            CameraFrame.of(desk, crop = Rect(600, 0, 700, 100)),
            CameraFrame.of(desk, crop = Rect()),
            CameraFrame.of(desk, rotation = 45),
            CameraFrame(ImageFormat.JPEG, Size(2, 2), emptyList())
        )
        for (frame in frames) {
            assertFailsWith<InvalidInput> { taken(frame) }
            assertEquals(1, frame.closings)
        }
    }

    @Test
    fun `every coroutine that waits gets the frame, though another is cancelled`() = runBlocking {
        val waiting =
            List(3) { async(start = CoroutineStart.UNDISPATCHED) { analyzer.awaitFrame() } }
        waiting[0].cancel()
        analyzer.analyze(CameraFrame.of(desk).proxy)
        assertSame(waiting[1].await(), waiting[2].await())
    }

    @Test
    fun `it finds as a tracker does in the cropped, upright frame`() = withLibrary { library, _ ->
        val crop = Rect(0, 0, 360, 640)
        val stored = desk.turned(270)
        val upright = Bitmap.createBitmap(stored, 0, 0, crop.width(), crop.height()).turned(90)
        val expected = Tracker(library).update(upright.asPhoto())
        assertTrue(expected.isNotEmpty())
        for (sightings in listOf(analyzer.find(library), analyzer.find(library.profile!!))) {
            val first = async { sightings.first() }
            offer { CameraFrame.of(stored, crop, rotation = 90) }
            assertEquals(expected, first.await().found)
            assertEquals(640.0 / 360, first.await().frame.aspect)
        }
    }

    @Test
    fun `while busy it drops frames unread, and holds none`() = withLibrary { library, _ ->
        val idle = CameraFrame.of(desk).also { analyzer.analyze(it.proxy) }
        val sightings = Channel<Sighting>()
        val finding = launch { analyzer.find(library).collect(sightings::send) }
        offer { CameraFrame.of(desk) }
        val busy = List(3) { CameraFrame.of(desk).also { analyzer.analyze(it.proxy) } }
        assertEquals(List(4) { 0 to 1 }, (busy + idle).map { it.reads to it.closings })
        assertEquals(desk.asPhoto().colors(), sightings.receive().frame.colors())
        val next = Pictures.sample("ask/red ball")
        offer { CameraFrame.of(next) }
        assertEquals(next.asPhoto().colors(), sightings.receive().frame.colors())
        finding.cancel()
    }

    @Test
    fun `it follows edits, and ends with a refusal`() = withLibrary { library, bundle ->
        val camera =
            launch { while (true) offer { CameraFrame.of(Pictures.sample("ask/red ball")) } }
        val seen = ArrayList<String>()
        assertFailsWith<BundleClosed> {
            analyzer.find(library).collect { sighting ->
                seen += sighting.found.first().label
                if (seen.size == 1) library.rename("red ball", "mine") else bundle.close()
            }
        }
        assertEquals(listOf("red ball", "mine"), seen)
        camera.cancel()
    }
}
