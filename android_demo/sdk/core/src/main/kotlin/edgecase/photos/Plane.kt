package edgecase

import java.nio.ByteBuffer

/** Samples from a buffer's position on. Strides are in bytes, and the last row needs no padding. */
public class Plane(buffer: ByteBuffer, internal val rowStride: Int, internal val pixelStride: Int) {
    private val bytes = buffer.slice()

    /**
     * A copy of [count] pixels from ([x], [y]) rightwards, or downwards if [vertical], each of
     * [channels] bytes. Pixels that lie side by side are copied in one call.
     */
    internal fun line(x: Int, y: Int, vertical: Boolean, count: Int, channels: Int = 1): ByteArray {
        val (start, line) = y * rowStride + x * pixelStride to ByteArray(count * channels)
        val step = if (vertical) rowStride else pixelStride
        if (step == channels) {
            bytes.duplicate().apply { position(start) }.get(line)
        } else {
            for (channel in 0 until channels) {
                for (i in 0 until count) {
                    line[i * channels + channel] = bytes.get(start + i * step + channel)
                }
            }
        }
        return line
    }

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
