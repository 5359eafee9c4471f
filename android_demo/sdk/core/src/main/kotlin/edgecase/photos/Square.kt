package edgecase

/** An upright, opaque, immutable square photo. See [reduced]. */
public class Square internal constructor(public val side: Int, rgb: ByteArray) :
    Frame(side, side, rgb) {
    override fun centreSquare(size: Int): Square =
        if (size == side) this else super.centreSquare(size)

    /** By a quarter turn, anticlockwise. */
    internal fun turned() = Square(
        side,
        ByteArray(rgb.size) {
            val pixel = it / 3
            rgb[3 * (pixel % side * side + side - 1 - pixel / side) + it % 3]
        }
    )

    /** Fills [planes] with all the red values, then the green, then the blue. */
    internal fun writePlanes(planes: FloatArray) {
        val area = side * side
        for (channel in 0 until 3) {
            for (i in 0 until area) {
                planes[channel * area + i] = rgb[3 * i + channel].unsigned().toFloat()
            }
        }
    }
}
