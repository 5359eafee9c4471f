package edgecase

import edgecase.storage.json
import kotlin.test.assertEquals
import kotlinx.serialization.Serializable

/** What `tests/sdk_finding.py` wrote. */
internal object FindingFixtures {
    @Serializable
    class Answer(val label: String, val distance: Double, val box: List<Double>)

    @Serializable
    class Shot(
        val file: String,
        val orientation: Int,
        val label: String = "",
        val region: List<Double>? = null,
        val box: List<Double> = emptyList(),
        val found: List<Answer> = emptyList(),
        val candidates: List<Answer> = emptyList(),
        val forwards: Int = 0,
        val result: Fixtures.Result? = null
    ) {
        val pixels by lazy {
            Fixtures.ppm(Fixtures.folder.resolve(file), Orientation.fromExif(orientation))
        }
        val photo get() = pixels.withBox(region?.toBox())
    }

    @Serializable
    class Crop(val box: List<Double>, val window: List<Int>, val cropped: String)

    @Serializable
    class Reduction(
        val file: String,
        val size: Int,
        val squashed: String,
        val reduced: String,
        val crops: List<Crop>
    )

    @Serializable
    class Gains(val gains: List<List<Double>>, val box: List<Double>)

    @Serializable
    class Match(val details: FloatArray, val distances: List<Double>)

    @Serializable
    class Matches(
        val views: List<FloatArray>,
        val classes: IntArray,
        val turned: List<FloatArray>,
        val crops: List<Match>
    )

    @Serializable
    class Expected(
        val context: List<Shot>,
        val queries: List<Shot>,
        val regions: List<Shot>,
        val clip: List<Shot>,
        val pixels: List<Reduction>,
        val boxes: List<Gains>,
        val matchers: List<Matches>
    )

    const val PROFILE = "finding/default.profile"

    val expected: Expected =
        json.decodeFromString(Fixtures.folder.resolve("finding/expected.json").readText())
    val context get() = expected.context.groupBy({ it.label }, { it.photo })

    fun assertFound(python: List<Answer>, ours: List<Found>, note: String) {
        assertEquals(python.map { it.label }, ours.map { it.label }, note)
        for ((theirs, found) in python.zip(ours)) {
            assertEquals(theirs.distance, found.distance, 0.02, note)
            theirs.box.zip(found.box.edges) { a, b -> assertEquals(a, b, 0.01, note) }
        }
    }
}
