package edgecase

/** A view of decoded sRGB pixels, [width] by [height] as stored. Nothing is copied to make one. */
public abstract class Pixels(
    public val width: Int,
    public val height: Int,
    public val orientation: Orientation
) : Photo {
    init {
        if (minOf(width, height) < 1) {
            throw InvalidInput("A photo of $width x $height has no pixels.")
        }
        Limits.enforce("A photo", width.toLong() * height, "pixels", Limits.PIXELS)
    }

    /** All of the upright photo. */
    internal val whole =
        if (orientation.swapsAxes) Window(0, 0, height, width) else Window(0, 0, width, height)

    /** The upright photo's width over its height, for drawing a [Box] on it. */
    public val aspect: Double get() = whole.width.toDouble() / whole.height

    final override fun decode(size: Int): Pixels = this

    /**
     * Fills [line] with the stored pixels from ([x], [y]) rightwards, or downwards if [vertical].
     * Each is `0xAARRGGBB`, not premultiplied.
     */
    protected abstract fun read(x: Int, y: Int, vertical: Boolean, line: IntArray)

    /** As [read], with white behind what is transparent. */
    internal fun readOpaque(x: Int, y: Int, line: IntArray, vertical: Boolean = false) {
        read(x, y, vertical, line)
        for (i in line.indices) line[i] = onWhite(line[i])
    }

    /** Where an [upright] window lies in the stored pixels. */
    internal fun stored(upright: Window): Window {
        val (left, top, across, down) = upright
        val x = if (orientation.reversesX) whole.width - across - left else left
        val y = if (orientation.reversesY) whole.height - down - top else top
        return if (orientation.swapsAxes) Window(y, x, down, across) else Window(x, y, across, down)
    }

    /** Turns upright, crops and resizes a line at a time, so a large photo is never copied. */
    internal open fun centreSquare(size: Int): Square {
        val side = minOf(width, height)
        val (left, top) = (whole.width - side) / 2 to (whole.height - side) / 2
        val rgb = resize(side, side, size, size) { row, line ->
            val at = stored(Window(left, top + row, side, 1))
            readOpaque(at.left, at.top, line, vertical = orientation.swapsAxes)
            if (orientation.reversesX) line.reverse()
        }
        return Square(size, rgb)
    }
}

internal fun argb(red: Int, green: Int, blue: Int, alpha: Int = 255): Int =
    (alpha shl 24) or (red shl 16) or (green shl 8) or blue

internal fun Int.red(): Int = (this shr 16) and 255

internal fun Int.green(): Int = (this shr 8) and 255

internal fun Int.blue(): Int = this and 255

internal fun Byte.unsigned(): Int = toInt() and 255

private fun onWhite(color: Int): Int {
    val alpha = color ushr 24
    if (alpha == 255) return color
    fun blend(value: Int) = (value * alpha + 255 * (255 - alpha) + 127) / 255
    return argb(blend(color.red()), blend(color.green()), blend(color.blue()))
}
