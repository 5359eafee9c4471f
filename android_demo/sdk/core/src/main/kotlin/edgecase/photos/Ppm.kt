package edgecase

private val HEADER = Regex("P6\n([1-9][0-9]{0,3}) ([1-9][0-9]{0,3})\n255\n")
private const val LONGEST_HEADER = 17

/** A photo as version 1 of a library kept it. */
internal fun decodePpm(data: ByteArray): Frame {
    val start = data.decodeToString(0, minOf(LONGEST_HEADER, data.size))
    val header = requireNotNull(HEADER.matchAt(start, 0)) { "it is not a PPM" }
    val (width, height) = header.destructured.toList().map(String::toInt)
    require(data.size == header.value.length + 3 * width * height) { "its length is wrong" }
    return Frame(width, height, data.copyOfRange(header.value.length, data.size))
}
