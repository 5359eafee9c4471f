package edgecase.demo

import edgecase.Box
import edgecase.demo.finding.Direction
import edgecase.demo.finding.Guide
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds

class GuideTest {
    private fun at(x: Double, y: Double, side: Double = 0.1) =
        Box(x - side / 2, y - side / 2, x + side / 2, y + side / 2)

    /** The cues for ten seconds of frames, each with its time in tenths of a second. */
    private fun cues(box: (tenths: Int) -> Box?) = with(Guide()) {
        List(100) { update(box(it), 100.milliseconds * it) }.withIndex()
    }

    @Test
    fun `the direction is that of the larger offset`() {
        val expected = mapOf(
            null to Direction.LOST,
            at(0.1, 0.3) to Direction.LEFT,
            at(0.9, 0.7) to Direction.RIGHT,
            at(0.3, 0.1) to Direction.UP,
            at(0.7, 0.9) to Direction.DOWN,
            at(0.6, 0.4) to Direction.AHEAD,
            at(0.5, 0.5, side = 0.7) to Direction.NEAR
        )
        assertEquals(expected, expected.mapValues { Guide().update(it.key, 0.seconds).direction })
    }

    @Test
    fun `a new direction waits for the last to be said, and an old one is repeated`() {
        val said = cues { if (it < 3) at(0.1, 0.5) else at(0.9, 0.5) }.filter { it.value.speak }
        assertEquals(
            listOf(0 to Direction.LEFT, 15 to Direction.RIGHT, 65 to Direction.RIGHT),
            said.map { it.index to it.value.direction }
        )
    }

    @Test
    fun `pulses quicken towards the middle, and stop when the thing is lost`() {
        val boxes = listOf(null, at(0.05, 0.5), at(0.3, 0.5), at(0.5, 0.5))
        val pulses = boxes.map { box -> cues { box }.count { it.value.pulse } }
        assertEquals(listOf(0, 10, 20, 50), pulses)
    }
}
