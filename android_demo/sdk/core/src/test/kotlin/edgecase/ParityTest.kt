package edgecase

import edgecase.Fixtures.expected
import edgecase.executorch.ExecuTorch
import edgecase.heads.Affine
import edgecase.heads.Examples
import edgecase.storage.Tensor
import edgecase.storage.TensorFile
import java.io.File
import kotlin.math.abs
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertTrue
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
            assertEquals(picture.blank, picture.small.atSize(size).isBlank(), picture.file)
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
    fun `two passes give Python's gammas and answers`() {
        val profile = bundle.adapt(Fixtures.smallContext, passes = 2)
        val python = bundle.loadProfile(Fixtures.folder.resolve("profiles/two-passes.profile"))
        assertArrayEquals(python.gammas, profile.gammas, 1e-3f)
        assertAnswers(profile, result = { it.twoPasses!! })
        profile.save(Fixtures.written.resolve("two-passes.profile"))
    }

    @Test
    fun `the sample and the views are Python's`() {
        val file = TensorFile(bundle.adapt(Fixtures.smallContext).toBytes())
        assertEquals(expected.sample, chooseSample(file["classes"]!!.ints()))
        assertContentEquals(expected.views, file["views"]!!.ints())
    }

    @Test
    fun `large and uneven contexts fit as in Python`() {
        assertTrue(expected.embedded.isNotEmpty())
        for (case in expected.embedded) {
            val python = TensorFile(Fixtures.folder.resolve(case.file).readBytes())
            val photos = Examples(python["embeddings"]!!.rows(), python["classes"]!!.ints())
            val ours = Classifier.fit(
                photos.means.indices.map(Int::toString),
                photos,
                python["blank"]!!.ints().map { it == 1 },
                HeadName.MAHALANOBIS_SHARED,
                bundle.manifest.defaults.copy(unknown = UnknownSettings(case.priorSpread)),
                Background(python["rooms"]?.rows().orEmpty())
            )
            assertEquals(case.sample, chooseSample(photos.classes), case.name)
            assertContentEquals(python["views"]!!.ints(), ours.views, case.name)
            val head = ours.head as Affine
            mapOf(
                "class_means" to Tensor.of(ours.examples.means),
                "directions" to Tensor.of(ours.boundary.directions),
                "radii" to Tensor.of(ours.boundary.radii),
                "head_weight" to Tensor.of(head.weight),
                "head_bias" to Tensor.of(head.bias)
            ).forEach { (name, found) ->
                val wanted = python[name]!!.floats()
                val tolerance = 1e-4f * maxOf(1f, wanted.maxOf(::abs))
                assertArrayEquals(wanted, found.floats(), tolerance, "$name of ${case.name}")
            }
        }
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
            ModelBundle.load(folder, Fixtures.engine(python.engine), 1, python.precision).use {
                val profile = it.adapt(Fixtures.smallContext)
                assertArrayEquals(python.gammas, profile.gammas, 5e-3f, note)
                // ONNX Runtime 1.29's embeddings can be 1% from those of 1.32, which Python runs.
                val tolerance = if (python.engine == "onnx") 2e-2 else 5e-3
                val distance = profile.predict(Fixtures.query).distance
                assertEquals(python.distance, distance, tolerance, note)
            }
        }
    }

    @Test
    fun `a library stores the frames that Python stores, but for the codec`(@TempDir copy: File) {
        val library = Library(Fixtures.written.resolve("library"), bundle)
        library.edit { for ((label, photos) in Fixtures.context) add(label, photos) }
        Fixtures.folder.resolve("library").copyRecursively(copy)
        val python = Library(copy, bundle)
        assertEquals(python.profile!!.photoCounts, library.profile!!.photoCounts)
        for (label in python.labels) {
            for ((theirs, ours) in python.photos(label).zip(library.photos(label))) {
                assertEquals(theirs.whole, ours.whole)
                val errors = theirs.rgb.zip(ours.rgb) { a, b -> abs(a.unsigned() - b.unsigned()) }
                assertTrue(errors.average() < 6, label)
            }
        }
    }

    @Test
    fun `ExecuTorch is the release that exported the bundle`() {
        assertEquals(System.getProperty("edgecase.executorch"), ExecuTorch.version)
        assertEquals(bundle.format.exporter["executorch"], ExecuTorch.version)
    }

    private fun assertAnswers(
        profile: Profile,
        result: (Fixtures.Picture) -> Fixtures.Result = { it.results.getValue(profile.head) },
        photo: (Fixtures.Picture) -> Photo = { it.small }
    ) {
        for (query in expected.queries) {
            val python = result(query)
            val ours = profile.predict(photo(query))
            assertEquals(python.label to python.known, ours.label to ours.known, query.file)
            assertEquals(python.distance, ours.distance, 1e-3, query.file)
            for ((label, score) in python.scores) {
                assertEquals(score, ours.scores.getValue(label), 1e-2, query.file)
            }
        }
    }
}
