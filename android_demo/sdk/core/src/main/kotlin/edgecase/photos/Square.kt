package edgecase

/** An upright, opaque, immutable square photo. See [reduced]. */
public class Square internal constructor(public val side: Int, internal val rgb: ByteArray) :
    Pixels(side, side, Orientation.UPRIGHT) {
    /** The rows as `0xAARRGGBB`. */
    public fun toArgb(): IntArray = IntArray(side * side, ::colorAt)

    override fun read(x: Int, y: Int, vertical: Boolean, line: IntArray) {
        val step = if (vertical) side else 1
        for (i in line.indices) line[i] = colorAt(y * side + x + i * step)
    }

    override fun centreSquare(size: Int): Square =
        if (size == side) this else super.centreSquare(size)

    /** Fills [planes] with all the red values, then the green, then the blue. */
    internal fun writePlanes(planes: FloatArray) {
        val area = side * side
        for (channel in 0 until 3) {
            for (i in 0 until area) {
                planes[channel * area + i] = rgb[3 * i + channel].unsigned().toFloat()
            }
        }
    }

    private fun colorAt(i: Int) =
        argb(rgb[3 * i].unsigned(), rgb[3 * i + 1].unsigned(), rgb[3 * i + 2].unsigned())
}
