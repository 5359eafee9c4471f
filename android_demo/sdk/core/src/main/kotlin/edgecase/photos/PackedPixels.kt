package edgecase

import java.nio.ByteBuffer

/** The order of a pixel's bytes in memory. Alpha is not premultiplied, and X is ignored. */
public enum class ChannelOrder { RGB, BGR, RGBA, BGRA, ARGB, RGBX }

/** Interleaved 8-bit channels, from the position of `buffer` on. `rowStride` is in bytes. */
public class PackedPixels @JvmOverloads constructor(
    buffer: ByteBuffer,
    width: Int,
    height: Int,
    order: ChannelOrder,
    rowStride: Int = width * order.name.length,
    orientation: Orientation = Orientation.UPRIGHT
) : Pixels(width, height, orientation) {
    private val plane = Plane(buffer, rowStride, order.name.length)
    private val red = order.name.indexOf('R')
    private val green = order.name.indexOf('G')
    private val blue = order.name.indexOf('B')
    private val alpha = order.name.indexOf('A')

    init {
        plane.checkHolds("The $order buffer", width, height, plane.pixelStride)
    }

    override fun read(x: Int, y: Int, vertical: Boolean, line: IntArray) {
        val channels = plane.pixelStride
        val bytes = plane.line(x, y, vertical, line.size, channels)
        for (i in line.indices) {
            val at = i * channels
            line[i] = argb(
                bytes[at + red].unsigned(),
                bytes[at + green].unsigned(),
                bytes[at + blue].unsigned(),
                if (alpha < 0) 255 else bytes[at + alpha].unsigned()
            )
        }
    }
}
