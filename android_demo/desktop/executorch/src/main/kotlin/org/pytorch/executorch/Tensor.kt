package org.pytorch.executorch

import java.nio.ByteOrder
import java.nio.FloatBuffer

/** A stand-in, for float32 only. See [Module]. */
class Tensor private constructor(internal val buffer: FloatBuffer, internal val sizes: IntArray) {
    val dataAsFloatArray: FloatArray
        get() = FloatArray(buffer.capacity(), buffer::get)

    companion object {
        @JvmStatic
        fun fromBlob(data: FloatBuffer, shape: LongArray): Tensor {
            require(data.isDirect && data.order() == ByteOrder.nativeOrder())
            require(data.capacity().toLong() == shape.reduce(Long::times))
            return Tensor(data, IntArray(shape.size) { shape[it].toInt() })
        }
    }
}
