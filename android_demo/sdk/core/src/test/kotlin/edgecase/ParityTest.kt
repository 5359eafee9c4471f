package edgecase

import edgecase.Fixtures.expected
import edgecase.executorch.ExecuTorch
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import org.junit.jupiter.api.Assertions.assertArrayEquals
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource
import org.junit.jupiter.params.provider.ValueSource

/** Real inference, against what Python gave for the same decoded pixels. */
class ParityTest {
    private val bundle = Fixtures.executorch

    @Test
    fun `preprocessing equals Pillow's to the bit, in every orientation`() {
        val pictures = expected.context + expected.queries
        assertEquals((1..8).toSet(), pictures.map { it.orientation }.toSet())
        val size = bundle.manifest.preprocessing.size
        for (picture in pictures) {
            assertContentEquals(picture.small.atSize(size).rgb, picture.photo.atSize(size).rgb)
        }
    }

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `full-size photos give Python's gammas and answers`(engine: String) {
        Fixtures.load(Fixtures.engine(engine)).use { bundle ->
            val profile = bundle.adapt(Fixtures.context)
            val python = bundle.loadProfile(Fixtures.profileFile(profile.head))
            assertEquals(python.labels, profile.labels)
            assertEquals(python.photoCounts, profile.photoCounts)
            assertArrayEquals(python.gammas, profile.gammas, 1e-3f)
            assertAnswers(profile) { it.photo }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = ["LINEAR"])
    fun `each head fits as in Python`(head: HeadName) {
        val profile = bundle.adapt(Fixtures.smallContext, head = head)
        assertAnswers(profile)
        profile.save(Fixtures.written.resolve("$head.profile"))
    }

    @Test
    fun `the linear head, whose batches differ from Python's, gives the same labels`() {
        val profile = bundle.adapt(Fixtures.smallContext, head = HeadName.LINEAR)
        for (query in expected.queries.filter { it.results.getValue(profile.head).known }) {
            val label = query.results.getValue(profile.head).label
            assertEquals(label, profile.predict(query.small).label)
        }
    }

    @ParameterizedTest
    @EnumSource
    fun `Python's profiles answer the same here, and after a save`(head: HeadName) {
        val profile = bundle.loadProfile(Fixtures.profileFile(head))
        assertEquals(head, profile.head)
        assertAnswers(profile)
        assertAnswers(bundle.loadProfile(profile.toBytes()))
        if (head == HeadName.LINEAR) profile.save(Fixtures.written.resolve("$head.profile"))
    }

    @Test
    fun `every adapter and precision gives Python's gammas and answer`() {
        assertEquals(Precision.entries.toSet(), expected.variants.map { it.precision }.toSet())
        for (python in expected.variants) {
            val note = "${python.bundle} on ${python.engine} ${python.precision}"
            val folder = Fixtures.folder.resolve(python.bundle)
            Bundle.load(folder, Fixtures.engine(python.engine), 1, python.precision).use {
                val profile = it.adapt(Fixtures.smallContext)
                assertArrayEquals(python.gammas, profile.gammas, 5e-3f, note)
                assertEquals(python.distance, profile.predict(Fixtures.query).distance, 5e-3, note)
            }
        }
    }

    @Test
    fun `a library stores the photos that Python stores`(@TempDir copy: File) {
        val folder = Fixtures.written.resolve("library")
        val library = Library(folder, bundle)
        for ((label, photos) in Fixtures.context) library.add(label, photos)
        Fixtures.folder.resolve("library").copyRecursively(copy)
        assertArrayEquals(Library(copy, bundle).profile!!.gammas, library.profile!!.gammas, 1e-3f)
        fun photos(library: File) = library.list()!!.filter { it.endsWith(".ppm") }.toSet()
        assertEquals(photos(copy), photos(folder))
    }

    @Test
    fun `ExecuTorch is the release that exported the bundle`() {
        assertEquals(System.getProperty("edgecase.executorch"), ExecuTorch.version)
        assertEquals(bundle.format.exporter["executorch"], ExecuTorch.version)
    }

    private fun assertAnswers(profile: Profile, photo: (Fixtures.Picture) -> Photo = { it.small }) {
        for (query in expected.queries) {
            val python = query.results.getValue(profile.head)
            val ours = profile.predict(photo(query))
            assertEquals(python.label to python.known, ours.label to ours.known, query.file)
            assertEquals(python.distance, ours.distance, 1e-3, query.file)
            for ((label, score) in python.scores) {
                assertEquals(score, ours.scores.getValue(label), 1e-2, query.file)
            }
        }
    }
}
