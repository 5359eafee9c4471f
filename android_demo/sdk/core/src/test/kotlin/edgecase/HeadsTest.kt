package edgecase

import edgecase.heads.Examples
import edgecase.heads.dot
import edgecase.heads.fit
import edgecase.heads.mean
import edgecase.heads.minus
import edgecase.heads.times
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import kotlin.math.sqrt
import kotlin.random.Random
import kotlin.test.assertEquals
import kotlin.test.assertTrue
import net.jqwik.api.ForAll
import net.jqwik.api.Property
import net.jqwik.api.constraints.IntRange
import net.jqwik.api.constraints.Size

/** The fixtures have fewer photos than dimensions. These cover the other side too. */
class HeadsTest {
    @Property(seed = "1")
    fun `the Mahalanobis heads equal their dense definitions`(
        @ForAll @IntRange(min = 1, max = 4) classes: Int,
        @ForAll @IntRange(max = 12) extra: Int,
        @ForAll @IntRange(min = 1, max = 14) width: Int
    ) {
        val random = Random(classes * extra + width)
        fun vector() = FloatArray(width) { 6 * random.nextFloat() }
        val owners = IntArray(classes + extra) { if (it < classes) it else random.nextInt(classes) }
        val embeddings = owners.map { vector() }
        val members = (0 until classes).map { k ->
            embeddings.filterIndexed { i, _ -> owners[i] == k }
        }
        val examples = Examples(embeddings, owners, members.map { mean(it).toFloats() })
        val query = vector()
        val overall = embeddings.map { it.toDoubles() - mean(embeddings) }
        val within = members.mapIndexed { k, some -> some.map { it - examples.means[k] } }

        val perClass = HeadName.MAHALANOBIS.fit(examples).scores(query)
        for ((k, own) in within.withIndex()) {
            val share = own.size / (own.size + 1.0)
            val q = identityPlus(own, share / own.size, overall, (1 - share) / overall.size)
            assertEquals(-quadraticFormOfInverse(q, query - examples.means[k]), perClass[k], 1e-6)
        }

        val counts = examples.counts
        val means = examples.means.mapIndexed { k, mean ->
            val variance = within[k].sumOf { it dot it } / maxOf(counts[k] - 1, 1)
            val usual = counts.sorted()[(counts.size - 1) / 2]
            val handicap = sqrt(0.6 * variance * maxOf(1.0 / usual - 1.0 / counts[k], 0.0))
            mean + FloatArray(classes) { if (it == k) handicap.toFloat() else 0f }
        }
        val q = identityPlus(
            within.flatMap { own -> own.map { it.copyOf(width + classes) * sqrt(1.0 / own.size) } },
            1.0 / classes,
            means.map { it.toDoubles() - mean(means) },
            1.0 / classes / (classes / counts.sumOf { 1.0 / it } + 1)
        )
        val dense = means.map { -quadraticFormOfInverse(q, query.copyOf(width + classes) - it) }
        val shared = HeadName.MAHALANOBIS_SHARED.fit(examples).scores(query)
        for (k in 0 until classes) assertEquals(dense[k] - dense[0], shared[k] - shared[0], 1e-3)
    }

    @Property(seed = "1")
    fun `identical and zero embeddings give finite answers, and a tie the first label`(
        @ForAll head: HeadName,
        @ForAll @IntRange(max = 1) value: Int
    ) {
        val vector = FloatArray(3) { value.toFloat() }
        val examples = Examples(listOf(vector, vector), intArrayOf(0, 1), listOf(vector, vector))
        val defaults = Fixtures.executorch.manifest.defaults
        val (blank, background) = listOf(false, false) to Background(emptyList())
        val answer = Classifier.fit(listOf("a", "b"), examples, blank, head, defaults, background)
            .classify(vector)
        assertTrue(answer.distance.isFinite())
        assertEquals(1.0, answer.scores.values.sum(), 1e-9)
        if (head != HeadName.LINEAR) assertEquals("a", answer.label)
    }

    @Property(seed = "1")
    fun `any labels survive a profile`(@ForAll @Size(min = 1, max = 3) texts: Set<String>) {
        val labels = texts.mapIndexed { i, text ->
            "$i" + text.take(50).encodeToByteArray().decodeToString()
        }
        val bundle = Fixtures.executorch
        val profile = bundle.adapt(labels.associateWith { listOf(Fixtures.query) }, passes = 1)
        assertEquals(labels, bundle.loadProfile(profile.toBytes()).labels)
    }

    /** `I + a AᵀA + b BᵀB`. */
    private fun identityPlus(
        rowsA: List<DoubleArray>,
        a: Double,
        rowsB: List<DoubleArray>,
        b: Double
    ) = rowsA.first().indices.map { i ->
        DoubleArray(rowsA.first().size) { j ->
            a * rowsA.sumOf { it[i] * it[j] } + b * rowsB.sumOf { it[i] * it[j] } +
                if (i == j) 1 else 0
        }
    }

    /** `xᵀ Q⁻¹ x`, by Gaussian elimination. */
    private fun quadraticFormOfInverse(q: List<DoubleArray>, x: DoubleArray): Double {
        val rows = q.mapIndexed { i, row -> row + x[i] }.toMutableList()
        for (i in rows.indices) {
            rows[i] = rows[i] * (1 / rows[i][i])
            for (j in rows.indices) if (j != i) rows[j] = rows[j] - rows[i] * rows[j][i]
        }
        return x dot DoubleArray(x.size) { rows[it].last() }
    }
}
