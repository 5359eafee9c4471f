package edgecase

import kotlin.math.abs

private const val FRACTION_BITS = 22
private const val HALF = 1 shl (FRACTION_BITS - 1)

/**
 * Pillow's antialiased `BILINEAR`, to the bit, from the [rows] that [readRow] gives to RGB bytes.
 * Android's own scaling does not antialias, and would shift the embeddings of large photos.
 */
internal fun resize(
    columns: Int,
    rows: Int,
    width: Int,
    height: Int,
    readRow: (Int, IntArray) -> Unit
): ByteArray {
    val kernels = Array(width) { Kernel(it, columns, width) }
    val line = IntArray(columns)
    val narrowed = IntArray(rows * width)
    for (y in 0 until rows) {
        readRow(y, line)
        for (x in 0 until width) {
            narrowed[y * width + x] =
                if (columns == width) line[x] else kernels[x].apply(line, 0, 1)
        }
    }
    val rgb = ByteArray(width * height * 3)
    var at = 0
    for (y in 0 until height) {
        val kernel = Kernel(y, rows, height)
        for (x in 0 until width) {
            val color =
                if (rows == height) narrowed[y * width + x] else kernel.apply(narrowed, x, width)
            rgb[at++] = color.red().toByte()
            rgb[at++] = color.green().toByte()
            rgb[at++] = color.blue().toByte()
        }
    }
    return rgb
}

/** The input pixels of the output pixel at `index`, and their weights in fixed point. */
private class Kernel(index: Int, side: Int, size: Int) {
    private val first: Int
    private val weights: IntArray

    init {
        val scale = side.toDouble() / size
        val support = maxOf(scale, 1.0)
        val centre = (index + 0.5) * scale
        first = maxOf(0, (centre - support + 0.5).toInt())
        val end = minOf(side, (centre + support + 0.5).toInt())
        val shares = DoubleArray(end - first) {
            maxOf(0.0, 1 - abs((first + it - centre + 0.5) * (1 / support)))
        }
        val total = shares.sum()
        weights =
            IntArray(shares.size) { (0.5 + shares[it] / total * (1 shl FRACTION_BITS)).toInt() }
    }

    fun apply(colors: IntArray, offset: Int, stride: Int): Int {
        var red = HALF
        var green = HALF
        var blue = HALF
        var at = offset + first * stride
        for (weight in weights) {
            val color = colors[at]
            red += weight * color.red()
            green += weight * color.green()
            blue += weight * color.blue()
            at += stride
        }
        return argb(rounded(red), rounded(green), rounded(blue))
    }

    private fun rounded(sum: Int) = minOf(255, sum shr FRACTION_BITS)
}
