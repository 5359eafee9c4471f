package edgecase.storage

import edgecase.DamagedFile

/** A record that is the root of a file. The checksum is its first key. */
internal interface Sealed {
    val checksum: String
    val formatVersion: Int
}

/** What stands in place of a file's checksum while the checksum is computed. */
internal val UNSEALED = "0".repeat(64)

/** Overwrites the first [UNSEALED] in [data] with the hash of [covered]. */
internal fun seal(data: ByteArray, covered: ByteArray = data): ByteArray =
    sha256(covered).encodeToByteArray().copyInto(data, data.indexOf(UNSEALED))

/** Refuses bytes that have changed since [seal] wrote [checksum] into them. */
internal fun checkSeal(covered: ByteArray, checksum: String, source: Any) {
    val start = covered.indexOf(checksum)
    val end = start + checksum.length
    val matches = start >= 0 &&
        checksum == sha256 {
            update(covered, 0, start)
            update(UNSEALED.encodeToByteArray())
            update(covered, end, covered.size - end)
        }
    if (!matches) throw DamagedFile("$source was damaged or edited: its checksum does not match.")
}

private fun ByteArray.indexOf(ascii: String): Int = (0..size - ascii.length).indexOfFirst { start ->
    ascii.indices.all { this[start + it].toInt() == ascii[it].code }
}
