package edgecase

import kotlin.math.sqrt

// Enough of a frame to find and crop from.
private const val KEPT_SHORT_SIDE = 480
private const val KEPT_PIXELS = 640.0 * KEPT_SHORT_SIDE

/** An upright, opaque, immutable photo. See [reducedFrame]. */
public open class Frame internal constructor(width: Int, height: Int, internal val rgb: ByteArray) :
    Pixels(width, height, Orientation.UPRIGHT) {
    /** The rows as `0xAARRGGBB`. */
    public fun toArgb(): IntArray = IntArray(width * height, ::colorAt)

    override fun read(x: Int, y: Int, vertical: Boolean, line: IntArray) {
        val step = if (vertical) width else 1
        for (i in line.indices) line[i] = colorAt(y * width + x + i * step)
    }

    private fun colorAt(i: Int) =
        argb(rgb[3 * i].unsigned(), rgb[3 * i + 1].unsigned(), rgb[3 * i + 2].unsigned())
}

/**
 * The whole upright photo, at most 640 by 480 pixels in area, in memory of its own. It is all that
 * a library keeps of a photo, but for a [Region]'s box.
 */
public fun Photo.reducedFrame(): Frame = with(decode(KEPT_SHORT_SIDE)) {
    val scale = minOf(1.0, sqrt(KEPT_PIXELS / (width * height)))
    fun scaled(side: Int) = maxOf(1, (side * scale + 1e-6).toInt())
    resized(whole, scaled(whole.width), scaled(whole.height))
}

/** All of this as a square. */
internal fun Pixels.squashed(size: Int) = Square(size, resized(whole, size, size).rgb)

/** The window of [box] as a square. */
internal fun Pixels.cropped(box: Box, size: Int) =
    Square(size, resized(box.window(whole.width, whole.height), size, size).rgb)

/** Whole blocks of pixels are averaged first, which is several times faster than filtering. */
internal fun Pixels.resized(window: Window, width: Int, height: Int): Frame {
    val across = maxOf(1, window.width / width).takeHighestOneBit()
    val down = maxOf(1, window.height / height).takeHighestOneBit()
    val (columns, rows) = window.width / across to window.height / down
    val blocks = window.copy(width = columns * across, height = rows * down)
    val means = blockMeans(blocks, across, down)
    val rgb = resize(columns, rows, width, height) { y, line ->
        means.copyInto(line, 0, y * columns, (y + 1) * columns)
    }
    return Frame(width, height, rgb)
}
