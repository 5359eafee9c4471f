package edgecase

private val HEADER = Regex("P6\n([1-9][0-9]{0,3}) \\1\n255\n")
private const val LONGEST_HEADER = 17

/** PPM is lossless, has no metadata, and any SDK can read it. */
internal fun encodePpm(photo: Square): ByteArray =
    "P6\n${photo.side} ${photo.side}\n255\n".encodeToByteArray() + photo.rgb

internal fun decodePpm(data: ByteArray): Square {
    val start = data.decodeToString(0, minOf(LONGEST_HEADER, data.size))
    val header = requireNotNull(HEADER.matchAt(start, 0)) { "it is not a square PPM" }
    val side = header.groupValues[1].toInt()
    require(data.size == header.value.length + 3 * side * side) { "its length is wrong" }
    return Square(side, data.copyOfRange(header.value.length, data.size))
}
