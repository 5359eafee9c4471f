package edgecase

import edgecase.Fixtures.query
import edgecase.heads.Examples
import edgecase.storage.TensorFile
import edgecase.storage.json
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue
import kotlinx.coroutines.runBlocking
import kotlinx.serialization.Serializable
import org.junit.jupiter.api.io.TempDir

/** Clips, advice and ignoring, against what `tests/sdk_lessons.py` wrote. */
class LessonsTest {
    @Serializable
    private class Judged(
        val file: String,
        val dark: Boolean,
        val sharpness: Double,
        val fault: String?
    )

    @Serializable
    private class Chosen(val frames: List<Int>, val kept: List<Int>)

    @Serializable
    private class Given(val code: String, val photos: List<Int>, val label: String?)

    @Serializable
    private class Advised(val name: String, val file: String, val advice: List<Given>)

    @Serializable
    private class Asked(val file: String, val prediction: Fixtures.Result, val found: List<String>)

    @Serializable
    private class Ignoring(val library: String, val queries: List<Asked>)

    @Serializable
    private class Expected(
        val frames: List<Judged>,
        val clips: List<Chosen>,
        val advice: List<Advised>,
        val ignoring: Ignoring
    )

    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch
    private val expected: Expected = json.decodeFromString(
        read("lessons/expected.json").decodeToString()
    )
    private val frames = expected.frames.map { decodePpm(read(it.file)) }

    private fun read(file: String) = Fixtures.folder.resolve(file).readBytes()

    private fun code(name: String) = AdviceCode.valueOf(name.uppercase())

    @Test
    fun `frames are judged as in Python`() {
        for ((python, frame) in expected.frames.zip(frames)) {
            assertEquals(python.dark, Quality(frame).isDark, python.file)
            assertEquals(python.sharpness, Quality(frame).sharpness, 1e-4, python.file)
            assertEquals(python.fault?.let(::code), faultOf(frame, null, bundle.graphs.imageSize))
        }
    }

    @Test
    fun `a clip keeps the frames that Python keeps`() {
        for (clip in expected.clips) {
            val choice = Choice().apply { frames.slice(clip.frames).forEach(::offer) }
            assertEquals(clip.kept, choice.chosen().map { it.number })
        }
    }

    @Test
    fun `the advice is Python's`() {
        for (case in expected.advice) {
            val file = TensorFile(read(case.file))
            fun rows(name: String) = file[name]!!.rows()
            val views = file["views"]!!.ints()
            val knowledge = file["boxes"]?.let {
                Knowledge(
                    rows("boxes"),
                    rows("prototypes"),
                    rows("surroundings"),
                    FloatArray(0),
                    rows("crops"),
                    views,
                    emptyList(),
                    Detector(emptyList(), FloatArray(0))
                )
            }
            val photos = Examples(rows("embeddings"), file["classes"]!!.ints())
            val advice = Advisor(listOf("a", "b", "c"), photos, views, knowledge)
                .advise((0..3).associateWith { it }, List(4) { null }, 4)
            val python = case.advice.map { Advice(code(it.code), it.photos, it.label) }
            assertEquals(python, advice, case.name)
        }
    }

    @Test
    fun `a long stream or a clip is thinned, a list is not, and the lesson says so`() =
        runBlocking {
            val library = bundle.awaitLibrary(folder)
            val still = List(MOST_KEPT + 1) { frames.first() }
            val streamed = library.add("a", still.asSequence().constrainOnce())
            assertEquals(listOf(still.size, 1, 0), streamed.run { listOf(seen, kept, first) })
            assertContains(streamed.advice, Advice(AdviceCode.SAME_VIEW))
            val listed = library.awaitAdd("a", still + frames.last())
            assertEquals(listOf(22, 22, 1), listed.run { listOf(seen, kept, first) })
            assertContains(listed.advice, Advice(AdviceCode.DARK, listOf(still.size)))
            assertEquals(1, library.awaitAdd("b", Clip { still.take(3).forEach(it) }).kept)
            assertFailsWith<InvalidInput> { library.add("c", Clip {}) }
            Unit
        }

    @Test
    fun `what is ignored is refused as in Python, with its profile or with ours`() {
        Fixtures.folder.resolve(expected.ignoring.library).copyRecursively(folder)
        val theirs = Library(folder, bundle, progress = noAdapting)
        fun check(library: Library) = expected.ignoring.queries.forEach { asked ->
            val photo = decodePpm(read(asked.file))
            assertEquals(asked.prediction.known, library.predict(photo).known, asked.file)
            assertEquals(asked.prediction.distance, library.predict(photo).distance, 1e-2)
            assertEquals(asked.found, library.find(photo).map { it.label }, asked.file)
        }
        check(theirs)
        folder.firstWith("profile").delete()
        check(Library(folder, bundle))
        check(Library(folder, bundle, progress = noAdapting))
    }

    @Test
    fun `ignored photos are no object, survive a recovery, and can be removed`() = runBlocking {
        val library = bundle.awaitLibrary(folder)
        library.awaitIgnore(listOf(query, frames.first()))
        assertEquals(null to emptyList(), library.profile to library.objects.value)
        library.add("keys", photos.take(2))
        library.edit({ _, _, _ -> error("A rename ran a network.") }) { rename("keys", "pen") }
        assertEquals(null, library.predict(query).knownLabel)
        assertFailsWith<InvalidInput> { library.remove("") }
        folder.resolve(INDEX).delete()
        val recovered = Library(folder, bundle, recover = true)
        assertEquals(listOf("pen") to 2, recovered.labels to recovered.awaitIgnored().size)
        recovered.awaitRemoveIgnored(0)
        assertEquals(listOf(frames.first().whole), recovered.ignored().map { it.whole })
        recovered.removeIgnored()
        assertEquals(2, folder.list()!!.count { it.endsWith(".jpg") })
        assertTrue(recovered.profile!!.data.ignored.isEmpty())
    }

    @Test
    fun `one stored photo is read by its index`() = runBlocking {
        val library = bundle.awaitLibrary(folder)
        assertEquals(0, library.awaitIgnoredCount())
        assertFailsWith<InvalidInput> { library.ignored(0) }
        library.add("keys", photos.take(2))
        library.ignore(listOf(query, frames.first()))
        for (index in listOf(-1, 2)) {
            assertFailsWith<InvalidInput> { library.photo("keys", index) }
            assertFailsWith<InvalidInput> { library.ignored(index) }
        }
        assertFailsWith<InvalidInput> { library.photo("pen", 0) }
        assertEquals(2, library.awaitIgnoredCount())
        assertTrue(library.photos("keys")[1].rgb contentEquals library.awaitPhoto("keys", 1).rgb)
        assertTrue(library.ignored()[1].rgb contentEquals library.awaitIgnored(1).rgb)
    }
}
