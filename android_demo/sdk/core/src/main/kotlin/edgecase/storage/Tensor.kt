package edgecase.storage

import java.nio.ByteBuffer
import java.nio.ByteOrder

/** One tensor of a safetensors file, as its little-endian bytes. */
internal class Tensor(val dtype: Dtype, val shape: List<Int>, private val data: ByteBuffer) {
    enum class Dtype(val bytes: Int) { F32(4), I32(4), U8(1) }

    val byteCount: Int get() = data.remaining()

    fun buffer(): ByteBuffer = data.duplicate().order(ByteOrder.LITTLE_ENDIAN)

    fun bytes() = ByteArray(byteCount).also { buffer().get(it) }

    fun ints() = IntArray(byteCount / Int.SIZE_BYTES).also { buffer().asIntBuffer().get(it) }

    fun floats(): FloatArray = rows(1).single()

    fun rows(count: Int = shape.first()): List<FloatArray> {
        val floats = buffer().asFloatBuffer()
        val length = floats.remaining() / maxOf(count, 1)
        return List(count) { FloatArray(length).also(floats::get) }.onEach { row ->
            require(row.all(Float::isFinite)) { "it holds values that are not finite" }
        }
    }

    companion object {
        fun of(values: IntArray) =
            filled(Dtype.I32, listOf(values.size)) { asIntBuffer().put(values) }

        fun of(values: FloatArray) =
            filled(Dtype.F32, listOf(values.size)) { asFloatBuffer().put(values) }

        fun of(rows: List<FloatArray>) = filled(Dtype.F32, listOf(rows.size, rows.first().size)) {
            rows.forEach(asFloatBuffer()::put)
        }

        private fun filled(dtype: Dtype, shape: List<Int>, fill: ByteBuffer.() -> Unit): Tensor {
            val data = ByteBuffer.allocate(shape.fold(dtype.bytes, Int::times))
            return Tensor(dtype, shape, data.order(ByteOrder.LITTLE_ENDIAN).apply(fill))
        }
    }
}
