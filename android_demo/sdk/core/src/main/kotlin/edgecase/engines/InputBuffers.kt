package edgecase

import java.nio.ByteBuffer
import java.nio.ByteOrder
import java.nio.FloatBuffer

/**
 * For an [Engine]: native memory for a graph's inputs, which all its calls share. A new buffer for
 * each camera frame would be freed only when the garbage collector next ran.
 */
public class InputBuffers(private val signature: Signature) {
    private val buffers = signature.inputs.map {
        val bytes = ByteBuffer.allocateDirect(it.size * Float.SIZE_BYTES)
        bytes.order(ByteOrder.nativeOrder()).asFloatBuffer()
    }

    /** The runtime's own view of each buffer, by name and in call order. */
    public fun <T> wrap(tensor: (FloatBuffer, shape: LongArray) -> T): Map<String, T> =
        signature.inputs.zip(buffers).associate { (input, buffer) ->
            input.name to tensor(buffer, input.shape.map(Int::toLong).toLongArray())
        }

    public fun fill(inputs: List<FloatArray>) {
        buffers.zip(inputs) { buffer, values -> buffer.duplicate().put(values) }
    }
}
