package edgecase

import edgecase.FindingFixtures.PROFILE
import edgecase.FindingFixtures.assertFound
import edgecase.FindingFixtures.context
import edgecase.FindingFixtures.expected
import edgecase.executorch.ExecuTorch
import edgecase.heads.Examples
import edgecase.onnx.Onnx
import java.io.File
import java.nio.ByteBuffer
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource
import org.junit.jupiter.params.provider.ValueSource

/** Finding with real inference, against what Python found in the same frames. */
class FindingTest {
    private val bundle = Fixtures.executorch
    private val pythonProfile = Fixtures.folder.resolve(PROFILE)

    @Test
    fun `frames are squashed, cropped and reduced as by Pillow, to the bit`() {
        fun read(name: String) = decodePpm(Fixtures.folder.resolve(name).readBytes())
        for (case in expected.pixels) {
            val frame = read(case.file)
            assertContentEquals(read(case.squashed).rgb, frame.squashed(case.size).rgb, case.file)
            assertContentEquals(read(case.reduced).rgb, frame.reducedFrame().rgb, case.file)
            for (crop in case.crops) {
                val region = Region(frame, crop.box.toBox())
                val (left, top, width, height) = region.box.window(frame.width, frame.height)
                assertEquals(crop.window, listOf(left, top, left + width, top + height))
                assertContentEquals(read(crop.cropped).rgb, region.reduced(case.size).rgb)
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    fun `a turned frame is reduced as its upright copy is`(turn: Orientation) {
        val bytes = ByteBuffer.wrap(Random(1).nextBytes(3 * 101 * 101))
        val stored = PackedPixels(bytes, 101, 58, ChannelOrder.RGB, 303, turn)
        val box = Box(0.1, 0.3, 0.8, 0.9)
        assertContentEquals(stored.reducedFrame().cropped(box, 9).rgb, stored.cropped(box, 9).rgb)
        val square = PackedPixels(bytes, 101, 101, ChannelOrder.RGB, 303, turn)
        assertContentEquals(square.reduced(101).rgb, square.reducedFrame().rgb)
    }

    @Test
    fun `the best box is Python's, ties included`() {
        for (case in expected.boxes) {
            assertEquals(case.box, bestBox(case.gains.size) { x, y -> case.gains[y][x] }.edges)
        }
    }

    @Test
    fun `a crop's distances are Python's, with any rival or none`() {
        for (case in expected.matchers) {
            val matcher = Matcher(Examples(case.views, case.classes), case.turned)
            for (crop in case.crops) {
                val likenesses = matcher.likenesses(crop.details)
                for ((k, python) in crop.distances.withIndex()) {
                    assertEquals(python, matcher.distance(likenesses, k), 1e-4)
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `teaching and finding give Python's labels and boxes, at its cost`(engine: String) {
        var forwards = 0
        val counted = Watched(Fixtures.engine(engine)) { call -> call().also { forwards++ } }
        Fixtures.load(counted).use { bundle ->
            val ours = bundle.adapt(context, find = true)
            val python = bundle.loadProfile(pythonProfile)
            python.data.knowledge!!.boxes.zip(ours.data.knowledge!!.boxes, ::assertSameBox)
            for (profile in listOf(ours, python, bundle.loadProfile(ours.toBytes()))) {
                for (query in expected.queries) {
                    forwards = 0
                    assertFound(query.found, profile.find(query.photo), query.file)
                    assertEquals(query.forwards, forwards, query.file)
                }
            }
            for (query in expected.queries) {
                assertFound(query.candidates, ours.finder.candidates(query.pixels), query.file)
            }
            ours.save(Fixtures.written.resolve(PROFILE))
        }
    }

    @Test
    fun `the tracker gives Python's answers, at its cost`() {
        var forwards = 0
        Fixtures.load(Watched(ExecuTorch) { call -> call().also { forwards++ } }).use { bundle ->
            val tracker = Tracker(bundle.loadProfile(pythonProfile))
            for (frame in expected.clip) {
                forwards = 0
                assertFound(frame.found, tracker.update(frame.photo), frame.file)
                assertEquals(frame.forwards, forwards, frame.file)
            }
        }
    }

    @Test
    fun `a region is predicted as in Python`() {
        val profile = bundle.loadProfile(pythonProfile)
        for (shot in expected.regions) {
            val (python, ours) = shot.result!! to profile.predict(shot.photo)
            assertEquals(python.label to python.known, ours.label to ours.known)
            assertEquals(python.distance, ours.distance, 1e-2)
        }
    }

    @Test
    fun `photos that are fed one by one keep their frames and regions`() {
        val small = context.mapValues { (_, own) ->
            own.take(2).map { it.reducedFrame().withBox(it.givenBox) }
        }
        val fed = bundle.startAdaptation(find = true)
        for ((label, own) in small) own.forEach { fed.add(label, it) }
        assertContentEquals(bundle.adapt(small, find = true).toBytes(), fed.finish().toBytes())
        val once = bundle.startAdaptation(passes = 1, find = true)
        for ((label, own) in small) own.forEach { once.add(label, it) }
        val shot = expected.clip.first().photo
        val found = bundle.adapt(small, passes = 1, find = true).find(shot)
        assertEquals(found.single(), once.finish().find(shot).single())
    }

    @Test
    fun `a tracker follows a library's edits`(@TempDir folder: File) = runBlocking {
        val library = bundle.awaitLibrary(folder)
        val (tracker, shot) = Tracker(library) to expected.clip.first()
        assertEquals(emptyList(), tracker.awaitUpdate(shot.photo) + library.awaitFind(shot.photo))
        library.awaitEdit { for ((label, own) in context) add(label, own) }
        val label = shot.found.single().label
        assertEquals(listOf(label), library.awaitFind(shot.photo).map { it.label })
        assertEquals(library.profile!!.awaitFind(shot.photo), tracker.awaitUpdate(shot.photo))
        val marked = expected.context.single { it.region != null }
        assertContains(library.awaitBoxes(marked.label), marked.photo.givenBox)
        library.awaitRename(label, "new")
        assertEquals(listOf("new"), tracker.awaitUpdate(shot.photo).map { it.label })
    }

    @Test
    fun `what cannot find says why`(@TempDir folder: File) {
        val photo = Fixtures.query
        val plain = bundle.adapt(mapOf("a" to listOf(photo)))
        assertFalse(plain.canFind)
        assertContains(assertFailsWith<InvalidInput> { plain.find(photo) }.message, "find = true")
        Fixtures.load(Onnx, Fixtures.released.resolve("bundle")).use { old ->
            val library = Library(folder, old).apply { add("a", listOf(photo)) }
            assertEquals(listOf(null), library.boxes("a"))
            assertFailsWith<EngineUnavailable> { library.find(photo) }
            assertFailsWith<EngineUnavailable> { old.adapt(context, find = true) }
        }
    }

    @Test
    fun `a box in pixels, upside down or empty is refused`() {
        for (bottom in listOf(200.0, 0.1, 0.5, Double.NaN)) {
            assertFailsWith<InvalidInput> { Box(0.0, 0.5, 1.0, bottom) }
        }
        val box = Box(0.0, 0.0, 1.0, 1.0)
        assertFailsWith<InvalidInput> { Region(Region(Fixtures.query, box), box) }
    }

    private fun assertSameBox(python: FloatArray, ours: FloatArray) =
        python.indices.forEach { assertEquals(python[it], ours[it], 0.01f) }
}
