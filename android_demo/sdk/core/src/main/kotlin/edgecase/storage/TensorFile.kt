package edgecase.storage

import java.nio.ByteBuffer
import java.nio.ByteOrder
import kotlinx.serialization.Serializable

/**
 * A safetensors file: the length of a JSON header, the header, and the tensors back to back.
 * Damage is an [IllegalArgumentException], for [damageErrors] to report.
 */
internal class TensorFile(private val data: ByteArray) {
    /** A tensor's place or, under [METADATA], our record. */
    @Serializable
    private class Entry(
        val dtype: String? = null,
        val shape: List<Int>? = null,
        val dataOffsets: List<Int>? = null,
        val edgeCase: String? = null
    )

    private val bodyStart: Int
    private val header: Map<String, Entry>

    init {
        require(data.size >= Long.SIZE_BYTES) { "it is truncated" }
        val length = ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN).long
        require(length in 0..data.size - Long.SIZE_BYTES) { "it is truncated, or not safetensors" }
        bodyStart = Long.SIZE_BYTES + length.toInt()
        header = json.decodeFromString(data.decodeToString(Long.SIZE_BYTES, bodyStart))
    }

    /** Our JSON record, which can be had even if the tensors are cut short. */
    val record: String? get() = header[METADATA]?.edgeCase

    val names: Set<String> get() = header.keys - METADATA

    operator fun get(name: String): Tensor? = tensors { it == name }[name]

    /** Those of [wanted] that the file has. Of any others, only the place is looked at. */
    fun tensors(wanted: (String) -> Boolean): Map<String, Tensor> {
        val places = (header - METADATA).mapValues { (name, entry) ->
            requireNotNull(entry.dataOffsets?.takeIf { it.size == 2 }) { "'$name' has no place" }
        }
        var offset = 0
        for ((start, end) in places.values.sortedWith(compareBy({ it[0] }, { it[1] }))) {
            require(start == offset && end >= start) { "a tensor is misplaced" }
            offset = end
        }
        require(offset == data.size - bodyStart) { "it is truncated, or has bytes after its end" }
        return places.filterKeys(wanted).mapValues { (name, place) ->
            val length = place[1] - place[0]
            tensor(name, ByteBuffer.wrap(data, bodyStart + place[0], length).slice())
        }
    }

    private fun tensor(name: String, bytes: ByteBuffer): Tensor {
        val entry = header.getValue(name)
        val dtype = Tensor.Dtype.entries.find { it.name == entry.dtype }
        val shape = entry.shape
        require(dtype != null && shape != null && shape.all { it >= 0 }) {
            "'$name' has no usable type and shape"
        }
        // In floating point, where a huge shape cannot wrap around.
        val needed = shape.fold(dtype.bytes.toDouble(), Double::times)
        require(needed == bytes.remaining().toDouble()) { "'$name' does not fill its place" }
        return Tensor(dtype, shape, bytes)
    }

    companion object {
        private const val METADATA = "__metadata__"
        private const val ALIGNMENT = 8

        fun encode(record: String, tensors: Map<String, Tensor>): ByteArray {
            val entries = mutableMapOf(METADATA to Entry(edgeCase = record))
            var offset = 0
            for ((name, tensor) in tensors) {
                val end = offset + tensor.byteCount
                entries[name] = Entry(tensor.dtype.name, tensor.shape, listOf(offset, end))
                offset = end
            }
            val header = json.encodeToString(entries).encodeToByteArray()
            val padding = " ".repeat((-header.size).mod(ALIGNMENT)).encodeToByteArray()
            val length = header.size + padding.size
            val file = ByteBuffer.allocate(Long.SIZE_BYTES + length + offset)
            file.order(ByteOrder.LITTLE_ENDIAN).putLong(length.toLong()).put(header).put(padding)
            tensors.values.forEach { file.put(it.buffer()) }
            return file.array()
        }
    }
}
