package edgecase

private const val PROBES = 8
private const val NOISE = 64
private const val BLOCK = 4
private const val FAINT = 20
private const val GREEN = 1

/**
 * Whether this shows nothing, as through a covered lens: all is one colour, once a sensor's noise
 * is averaged away.
 */
internal fun Square.isBlank(): Boolean {
    fun value(x: Int, y: Int, channel: Int) = rgb[3 * (y * side + x) + channel].unsigned()
    fun blockMean(x: Int, y: Int, channel: Int): Int {
        val area = BLOCK * BLOCK
        val sum = (0 until area).sumOf { value(x + it % BLOCK, y + it / BLOCK, channel) }
        return (sum + area / 2) / area
    }

    // Nearly every photo is told by a few of its pixels.
    val probes = (side / PROBES).let { it / 2 until side step it }
    val blocks = 0..side - BLOCK step BLOCK
    return span(probes) { x, y -> value(x, y, GREEN) } <= NOISE &&
        (0 until 3).all { channel -> span(blocks) { x, y -> blockMean(x, y, channel) } <= FAINT }
}

/** The largest less the smallest [value], where the rows and the columns at [places] cross. */
private fun span(places: IntProgression, value: (x: Int, y: Int) -> Int): Int =
    places.flatMap { y -> places.map { x -> value(x, y) } }.run { max() - min() }
