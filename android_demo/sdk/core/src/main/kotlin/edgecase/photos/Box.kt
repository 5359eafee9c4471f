package edgecase

import kotlin.math.floor
import kotlin.math.sqrt

/** A learned box often holds only the most telling part of its thing. */
private const val MARGIN = 1.35

/** A thinner box would cover none of any cell in float32, which is how a profile stores it. */
private const val LEAST_SIDE = 1e-6

/** Not a half, so that the last bit of a product never decides how a half is rounded. */
private const val ROUNDING = 0.501

/** A rectangle, in fractions of the upright photo's width and height, from its top left corner. */
public data class Box(val x0: Double, val y0: Double, val x1: Double, val y1: Double) {
    init {
        val thinnest = minOf(x1.toFloat() - x0.toFloat(), y1.toFloat() - y0.toFloat())
        if (edges.any { it !in 0.0..1.0 } || thinnest < LEAST_SIDE) {
            throw InvalidInput(
                "A box is in fractions of the photo from 0 to 1 and not in pixels, with x0 < x1 " +
                    "and y0 < y1. This is not one: $this."
            )
        }
    }

    /** As a share of the photo. */
    val area: Double get() = (x1 - x0) * (y1 - y0)

    /** The area that both cover, over the area that either does. */
    public fun overlap(other: Box): Double {
        val width = maxOf(0.0, minOf(x1, other.x1) - maxOf(x0, other.x0))
        val height = maxOf(0.0, minOf(y1, other.y1) - maxOf(y0, other.y0))
        return width * height / (area + other.area - width * height)
    }

    internal val edges: List<Double> get() = listOf(x0, y0, x1, y1)

    /** About its centre. */
    internal fun scaled(factor: Double): Box {
        val (across, down) = (1 - factor) / 2 * (x1 - x0) to (1 - factor) / 2 * (y1 - y0)
        return Box(x0 + across, y0 + down, x1 - across, y1 - down)
    }

    /**
     * The pixels that the model is shown of this box, in a photo of that size.
     *
     * A square would be mostly surroundings for a long thing, and the box itself would distort it.
     * This is halfway between, with a margin, and is moved to lie inside the photo.
     */
    internal fun window(width: Int, height: Int): Window {
        val (across, down) = (x1 - x0) * width to (y1 - y0) * height
        val longer = maxOf(across, down)
        val (left, columns) = span((x0 + x1) / 2, sqrt(across * longer), width)
        val (top, rows) = span((y0 + y1) / 2, sqrt(down * longer), height)
        return Window(left, top, columns, rows)
    }
}

/** A rectangle in whole pixels. */
internal data class Window(val left: Int, val top: Int, val width: Int, val height: Int)

internal fun List<Double>.toBox(): Box {
    require(size == 4) { "a box is not four numbers" }
    return Box(this[0], this[1], this[2], this[3])
}

private fun span(middle: Double, length: Double, limit: Int): Pair<Int, Int> {
    val pixels = floor(MARGIN * length + ROUNDING).toInt().coerceIn(1, limit)
    val start = floor(middle * limit - pixels / 2.0 + ROUNDING).toInt()
    return start.coerceIn(0, limit - pixels) to pixels
}
