package edgecase

import kotlin.math.abs
import kotlin.math.exp

// A crop's colours. A backbone learns to overlook them, and they tell one mug from another.

private const val LEVELS = 4
internal const val COLOR_BINS = LEVELS * LEVELS * LEVELS

private const val SIDE = 32
private const val AREA = SIDE * SIDE
private const val FALLOFF = 6
private val WEIGHTS = DoubleArray(AREA) { exp(-FALLOFF * offCentre(SIDE, it)) }

/** Each channel's value of this rank is taken for white, which undoes the light's own colour. */
private const val WHITE = AREA * 95 / 100
private const val DARKEST_WHITE = 25

/** By red, green and then blue. A pixel counts for more the nearer the middle it is. */
internal fun Square.histogram(): FloatArray {
    val rgb = squashed(SIDE).rgb
    val (red, green, blue) = List(3) { channel ->
        shares(IntArray(AREA) { rgb[3 * it + channel].unsigned() })
    }
    return FloatArray(COLOR_BINS) { bin ->
        val r = red[bin / LEVELS / LEVELS]
        val g = green[bin / LEVELS % LEVELS]
        val b = blue[bin % LEVELS]
        (0 until AREA).sumOf { WEIGHTS[it] * r[it] * g[it] * b[it] }.toFloat()
    }
}

/** For each level, its share of each pixel of a [channel], which goes to the nearest two. */
private fun shares(channel: IntArray): List<DoubleArray> {
    val white = maxOf(channel.sortedArray()[WHITE], DARKEST_WHITE).toDouble()
    return List(LEVELS) { level ->
        DoubleArray(AREA) {
            maxOf(0.0, 1 - abs(minOf(channel[it] / white, 1.0) * (LEVELS - 1) - level))
        }
    }
}
