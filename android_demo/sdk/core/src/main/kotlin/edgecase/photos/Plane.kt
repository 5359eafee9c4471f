package edgecase

import java.nio.ByteBuffer

/** Samples from a buffer's position on. Strides are in bytes, and the last row needs no padding. */
public class Plane(buffer: ByteBuffer, internal val rowStride: Int, internal val pixelStride: Int) {
    private val bytes = buffer.slice()

    internal fun sample(x: Int, y: Int, channel: Int = 0): Int =
        bytes.get(y * rowStride + x * pixelStride + channel).unsigned()

    internal fun checkHolds(name: String, width: Int, height: Int, channels: Int = 1) {
        val row = (width - 1L) * pixelStride + channels
        if (pixelStride < channels || rowStride < row) {
            throw InvalidInput(
                "$name cannot hold rows of $width pixels with a row stride of $rowStride and a " +
                    "pixel stride of $pixelStride. Strides are in bytes."
            )
        }
        val needed = (height - 1L) * rowStride + row
        if (bytes.remaining() < needed) {
            throw InvalidInput(
                "$name has ${bytes.remaining()} bytes after its position, and $width x $height " +
                    "pixels need $needed."
            )
        }
    }
}
