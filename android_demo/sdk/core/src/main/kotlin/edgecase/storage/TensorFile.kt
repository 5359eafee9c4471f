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
        header = partialJson.decodeFromString(data.decodeToString(Long.SIZE_BYTES, bodyStart))
    }

    /** Our JSON record, which can be had even if the tensors are cut short. */
    val record: String? get() = header[METADATA]?.edgeCase

    fun tensors(): Map<String, Tensor> {
        val entries = (header - METADATA).toList().sortedBy { it.second.dataOffsets?.lastOrNull() }
        var offset = 0
        val tensors = entries.associate { (name, entry) ->
            val dtype = Tensor.Dtype.entries.find { it.name == entry.dtype }
            val shape = entry.shape
            require(dtype != null && shape != null && shape.all { it > 0 }) {
                "'$name' has no usable type and shape"
            }
            // In floating point, where a huge shape cannot wrap around.
            val needed = shape.fold(dtype.bytes.toDouble(), Double::times)
            require(needed <= data.size - bodyStart - offset) { "'$name' is truncated" }
            val length = needed.toInt()
            require(entry.dataOffsets == listOf(offset, offset + length)) { "'$name' is misplaced" }
            val bytes = ByteBuffer.wrap(data, bodyStart + offset, length).slice()
            offset += length
            name to Tensor(dtype, shape, bytes)
        }
        require(bodyStart + offset == data.size) { "it has bytes after its last tensor" }
        return tensors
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
            val header = partialJson.encodeToString(entries).encodeToByteArray()
            val padding = " ".repeat((-header.size).mod(ALIGNMENT)).encodeToByteArray()
            val length = header.size + padding.size
            val file = ByteBuffer.allocate(Long.SIZE_BYTES + length + offset)
            file.order(ByteOrder.LITTLE_ENDIAN).putLong(length.toLong()).put(header).put(padding)
            tensors.values.forEach { file.put(it.buffer()) }
            return file.array()
        }
    }
}
