package edgecase

/** A view of decoded sRGB pixels, [width] by [height] as stored. Nothing is copied to make one. */
public abstract class Pixels(
    public val width: Int,
    public val height: Int,
    public val orientation: Orientation
) : Photo {
    init {
        if (width < 1 ||
            height < 1
        ) {
            throw InvalidInput("A photo of $width x $height has no pixels.")
        }
        Limits.enforce("A photo", width.toLong() * height, "pixels", Limits.PIXELS)
    }

    final override fun decode(size: Int): Pixels = this

    /**
     * Fills [line] with the stored pixels from ([x], [y]) rightwards, or downwards if [vertical].
     * Each is `0xAARRGGBB`, not premultiplied.
     */
    protected abstract fun read(x: Int, y: Int, vertical: Boolean, line: IntArray)

    /** Turns upright, crops and resizes a line at a time, so a large photo is never copied. */
    internal open fun centreSquare(size: Int): Square {
        val swapped = orientation.swapsAxes
        val (across, down) = if (swapped) height to width else width to height
        val side = minOf(width, height)
        val left = (across - side) / 2
        val top = (down - side) / 2
        val start = if (orientation.reversesX) across - side - left else left
        return resize(side, size) { row, line ->
            val at = if (orientation.reversesY) down - 1 - top - row else top + row
            if (swapped) read(at, start, true, line) else read(start, at, false, line)
            if (orientation.reversesX) line.reverse()
            for (i in line.indices) line[i] = onWhite(line[i])
        }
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
