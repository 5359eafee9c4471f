package org.pytorch.executorch

import java.io.Closeable
import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.nio.FloatBuffer

/**
 * A stand-in for the calls that the SDK makes into `executorch-android`, whose native libraries
 * cannot load on a desktop. It runs real programs. It takes no lock, so a caller that fails to
 * take one is found out, and it keeps the wheel's own thread count.
 */
class Module private constructor(path: String) : Closeable {
    private var handle = open(path)

    fun loadMethod(methodName: String) = prepare(handle, methodName)

    fun execute(methodName: String, vararg inputs: EValue): Array<EValue> {
        check(handle != 0L) { "The module is closed." }
        val buffers = Array(inputs.size) { inputs[it].toTensor().buffer }
        val shapes = Array(inputs.size) { inputs[it].toTensor().sizes }
        return call(handle, methodName, buffers, shapes)
            .map { it.order(ByteOrder.nativeOrder()).asFloatBuffer() }
            .map { EValue.from(Tensor.fromBlob(it, longArrayOf(it.capacity().toLong()))) }
            .toTypedArray()
    }

    override fun close() {
        free(handle)
        handle = 0
    }

    private external fun open(path: String): Long

    private external fun prepare(handle: Long, method: String)

    private external fun call(
        handle: Long,
        method: String,
        buffers: Array<FloatBuffer>,
        shapes: Array<IntArray>
    ): Array<ByteBuffer>

    private external fun free(handle: Long)

    companion object {
        const val LOAD_MODE_MMAP = 1

        init {
            System.loadLibrary("executorch_shim")
        }

        @JvmStatic
        fun load(modelPath: String?, loadMode: Int, numThreads: Int): Module {
            require(loadMode == LOAD_MODE_MMAP && numThreads >= 0)
            return Module(requireNotNull(modelPath))
        }
    }
}
