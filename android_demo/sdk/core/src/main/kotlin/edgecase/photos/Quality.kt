package edgecase

import kotlin.math.pow

private const val SIDE = 224
private const val SMALLEST_SIDE = 16

// A frame is too dark if no more than this share of its values is brighter than this.
private const val DARK = 40
private const val LIT_SHARE = 0.01

private val DIRECTIONS = listOf(0 to 1, 1 to 0, 1 to 1, 1 to -1)
private const val COARSE = 4

/** How good a frame is to learn from, judged without the network. */
internal class Quality(frame: Frame) {
    /** Whether it is blank, or too dark to show anything. */
    val isDark: Boolean

    /** 0 if every edge is a smooth ramp, and 0.5 to 1 in a good photo, whatever its contrast. */
    val sharpness: Double

    init {
        // A small frame is not enlarged, which would blur it.
        val square = frame.squashed(maxOf(SMALLEST_SIDE, minOf(SIDE, frame.width, frame.height)))
        val lit = square.rgb.count { it.unsigned() > DARK }
        isDark = square.isBlank() || lit <= LIT_SHARE * square.rgb.size
        sharpness = DIRECTIONS.minOf { (down, across) -> square.sharpness(down, across) }
    }
}

/**
 * How much of the change over a few pixels happens within one. A shake blurs one direction.
 *
 * Fourth powers let the strongest edges decide, and not noise or a background out of focus.
 */
private fun Square.sharpness(down: Int, across: Int): Double {
    fun green(at: Int) = rgb[3 * at + 1].unsigned()
    fun change(step: Int): Double {
        val offset = step * (down * side + across)
        var sum = 0L
        for (y in COARSE until side - COARSE) {
            for (at in y * side + COARSE until (y + 1) * side - COARSE) {
                val difference = (green(at + offset) - green(at)).toLong()
                sum += difference * difference * difference * difference
            }
        }
        return sum + 1.0
    }
    return maxOf(0.0, COARSE * (change(1) / change(COARSE)).pow(0.25) - 1)
}
