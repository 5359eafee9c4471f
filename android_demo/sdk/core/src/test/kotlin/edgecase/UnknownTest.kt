package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.ignores
import kotlin.math.sqrt
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertNull
import kotlin.test.assertTrue

/** What is known does not depend on how the photos were taken. */
class UnknownTest {
    private val bundle = Fixtures.executorch
    private val size = bundle.graphs.imageSize
    private val context = Fixtures.smallContext.mapValues { (_, all) ->
        all.map { it.atSize(size) }
    }
    private val first = context.keys.first()
    private val queries = Fixtures.expected.queries.map { it.small } + context.values.flatten()
    private val random = Random(0)

    private fun picture(side: Int = size, value: (x: Int, channel: Int) -> Int) =
        Square(side, ByteArray(3 * side * side) { value(it / 3 % side, it % 3).toByte() })

    /** Another frame of a phone held still. */
    private fun Square.again() = Square(
        side,
        ByteArray(rgb.size) {
            (rgb[it].unsigned() + random.nextInt(-1, 2)).coerceIn(0, 255).toByte()
        }
    )

    private fun assertSameAnswers(one: Profile, other: Profile, tolerance: Double) {
        for (query in queries) {
            val (expected, found) = one.predict(query) to other.predict(query)
            assertEquals(expected.knownLabel, found.knownLabel)
            assertEquals(expected.distance, found.distance, tolerance)
        }
    }

    @Test
    fun `copies count as one photo`() {
        val single = context.mapValues { it.value.take(1) }
        val doubled = single.mapValues { it.value + it.value }
        assertSameAnswers(
            bundle.adapt(single, strength = 0.0),
            bundle.adapt(doubled, strength = 0.0),
            1e-4
        )
    }

    @Test
    fun `a burst counts as one photo, though its class is 100 times the size of the others`() {
        val single = context.mapValues { it.value.take(1) }
        for (frames in listOf(3, 100)) {
            val burst = List(frames) { single.getValue(first).single().again() }
            val profile = bundle.adapt(single + (first to burst))
            assertEquals(frames, profile.photoCounts[first])
            assertSameAnswers(bundle.adapt(single), profile, 0.05)
        }
    }

    @Test
    fun `a large class has no more of the sample than its share`() {
        val classes = intArrayOf(0, 1, 2, 0, 1, 2) + IntArray(198) { 1 }
        assertEquals(listOf(0, 1, 2, 3, 54, 5, 104, 154), chooseSample(classes))
        assertEquals(List(12) { 2 * it }, chooseSample(IntArray(24) { it }))
        assertEquals(List(12) { it }, chooseSample(IntArray(14) { it % 7 }))
    }

    @Test
    fun `gammas may differ more where a sample leaves classes out`() {
        assertEquals(listOf(0.25, 0.25, 0.45), listOf(1, 12, 24).map(::tolerance))
    }

    @Test
    fun `the nearest photo decides whether a thing is ignored`() {
        fun at(distance: Float) = (1 - distance).let { floatArrayOf(3 * it, 3 * sqrt(1 - it * it)) }
        val own = Examples(listOf(at(0.5f), at(0f), at(0.2f)), intArrayOf(1, 0, 1))
        fun refused(k: Int) =
            listOf(0.1f, 0.19f, 0.21f).map { own.ignores(at(0f), k, listOf(at(it))) }
        assertEquals(listOf(false, false, false, true, true, false), refused(0) + refused(1))
    }

    @Test
    fun `a blank photo teaches nothing, and is never known`() {
        val covered = picture { _, _ -> random.nextInt(12) }
        val single = context.mapValues { it.value.take(1) }
        val withBlank = single + (first to single.getValue(first) + covered)
        for (passes in listOf(null, 2)) {
            val profile = bundle.loadProfile(bundle.adapt(withBlank, passes).toBytes())
            assertNull(profile.predict(covered).knownLabel)
        }
        assertSameAnswers(bundle.adapt(single), bundle.adapt(withBlank), 1e-6)
        assertFalse(bundle.adapt(mapOf("dark" to listOf(covered))).predict(covered).known)
    }

    @Test
    fun `a photo is blank if only noise varies`() {
        for (side in listOf(32, 35, 224)) {
            assertTrue(picture(side) { _, channel -> 100 * channel + random.nextInt(20) }.isBlank())
            assertTrue(picture(side) { x, _ -> if (x < 16) 0 else 20 }.isBlank())
            assertFalse(
                picture(side) { x, channel ->
                    if (x < 16 ||
                        channel < 2
                    ) {
                        0
                    } else {
                        21
                    }
                }.isBlank()
            )
        }
    }

    @Test
    fun `stored views must fit their classes`() {
        fun fits(vararg views: Int) = Views.fitClasses(views, intArrayOf(0, 1, 0))
        assertTrue(fits(0, 1, 0) && fits(0, 2, 1) && fits(-1, 1, 0))
        assertFalse(fits(0, 0, 1) || fits(0, 2, 0) || fits(0, -1, 1) || fits(0, 1, -2))
    }
}
