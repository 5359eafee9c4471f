package edgecase

import java.nio.ByteBuffer
import kotlin.math.roundToInt
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import net.jqwik.api.ForAll
import net.jqwik.api.Property
import net.jqwik.api.constraints.IntRange

class PixelsTest {
    @Property(seed = "1", tries = 200)
    fun `padding, offset, channel order and rotation do not change a photo`(
        @ForAll @IntRange(min = 1, max = 40) width: Int,
        @ForAll @IntRange(min = 1, max = 40) height: Int,
        @ForAll @IntRange(max = 9) padding: Int,
        @ForAll @IntRange(max = 3) turns: Int,
        @ForAll order: ChannelOrder
    ) {
        val random = Random(width)
        val upright = List(height) { List(width) { random.nextInt() or argb(0, 0, 0) } }
        val stored = (0 until turns).fold(upright) { rows, _ ->
            rows.first().indices.reversed().map { x -> rows.map { it[x] } } // Anticlockwise.
        }
        val photo = packed(stored, order, padding, Orientation.fromDegrees(90 * turns - 360))
        assertContentEquals(packed(upright).atSize(16).rgb, photo.atSize(16).rgb)
    }

    @Property(seed = "1")
    fun `a flat colour stays that colour at any scale`(
        @ForAll @IntRange(min = 1, max = 200) side: Int,
        @ForAll @IntRange(min = 1, max = 80) size: Int,
        @ForAll bits: Int
    ) {
        val color = bits or argb(0, 0, 0)
        val square = packed(List(side) { List(side) { color } }).atSize(size)
        assertEquals(setOf(color), square.toArgb().toSet())
    }

    @Property(seed = "1")
    fun `YUV decodes to the colour that was encoded, planar or interleaved`(
        @ForAll bits: Int,
        @ForAll @IntRange(min = 1, max = 2) step: Int
    ) {
        val luma = 0.299 * bits.red() + 0.587 * bits.green() + 0.114 * bits.blue()

        // Only the last pixel has the colour, and the last row has no padding.
        fun plane(value: Double, side: Int, pixelStride: Int): Plane {
            val bytes = ByteArray((side - 1) * (11 + pixelStride) + 1)
            bytes[bytes.lastIndex] = value.roundToInt().coerceIn(0, 255).toByte()
            return Plane(ByteBuffer.wrap(bytes), 11, pixelStride)
        }
        val u = plane(128 + (bits.blue() - luma) / 1.772, 3, step)
        val v = plane(128 + (bits.red() - luma) / 1.402, 3, step)
        val frame = YuvPixels(plane(luma, 5, 1), u, v, 5, 5, Orientation.ROTATE_180)
        val decoded = frame.reduced(5).toArgb().first()
        for (channel in listOf(Int::red, Int::green, Int::blue)) {
            assertEquals(channel(bits).toDouble(), channel(decoded).toDouble(), 2.0)
        }
    }

    @Property(seed = "1", tries = 100)
    fun `each pixel of a YUV frame gets its own chroma, wherever a line starts`(
        @ForAll @IntRange(min = 1, max = 12) width: Int,
        @ForAll @IntRange(min = 1, max = 12) height: Int,
        @ForAll @IntRange(min = 1, max = 2) step: Int,
        @ForAll orientation: Orientation
    ) {
        val (luma, u, v) = List(3) { Random(it).nextBytes(16 * height) }
        val rows = List(height) { y ->
            List(width) { x ->
                val grey = luma[16 * y + x].unsigned()
                val (cb, cr) = listOf(u, v).map { it[y / 2 * 16 + x / 2 * step].unsigned() - 128 }
                val (red, green, blue) = listOf(1.402 * cr, -0.344 * cb - 0.714 * cr, 1.772 * cb)
                    .map { (grey + it).roundToInt().coerceIn(0, 255) }
                argb(red, green, blue)
            }
        }
        fun plane(bytes: ByteArray, step: Int) = Plane(ByteBuffer.wrap(bytes), 16, step)
        val frames = listOf(
            YuvPixels(plane(luma, 1), plane(u, step), plane(v, step), width, height, orientation),
            packed(rows, orientation = orientation)
        )
        val (ours, plain) = frames.map { it.reduced(12).rgb + it.reducedFrame().rgb }
        ours.zip(plain) { a, b -> assertEquals(b.unsigned() * 1.0, a.unsigned() * 1.0, 1.0) }
    }

    @Test
    fun `transparency is laid on white`() {
        val rows = List(2) { listOf(argb(9, 9, 9, alpha = 0), argb(0, 100, 255, alpha = 128)) }
        val colors = packed(rows, ChannelOrder.RGBA).reduced(2).toArgb()
        assertEquals(listOf(argb(255, 255, 255), argb(127, 177, 255)), colors.take(2))
    }

    @Test
    fun `buffers that cannot hold their pixels are refused`() {
        val buffer = ByteBuffer.allocate(47)
        listOf(
            { PackedPixels(buffer, 4, 4, ChannelOrder.RGB) },
            { PackedPixels(buffer, 0, 4, ChannelOrder.RGB) },
            { PackedPixels(buffer, 2, 2, ChannelOrder.RGB, rowStride = 5) },
            { PackedPixels(buffer, 2, 3, ChannelOrder.RGB, rowStride = Int.MAX_VALUE) },
            { Plane(buffer, 8, 1).let { YuvPixels(it, it, it, 8, 8) } },
            { Orientation.fromDegrees(45) },
            { Orientation.fromExif(9) }
        ).forEach { assertFailsWith<InvalidInput> { it() } }
        assertFailsWith<LimitExceeded> { PackedPixels(buffer, 65536, 65536, ChannelOrder.RGB) }
    }

    private fun packed(
        rows: List<List<Int>>,
        order: ChannelOrder = ChannelOrder.RGB,
        padding: Int = 0,
        orientation: Orientation = Orientation.UPRIGHT
    ): Pixels {
        val shifts = order.name.map { mapOf('A' to 24, 'R' to 16, 'G' to 8, 'B' to 0)[it] ?: 4 }
        val bytes = rows.flatMap { row ->
            List(padding) { 77 } + row.flatMap { color -> shifts.map { color shr it } }
        }
        val data = bytes.map(Int::toByte).toByteArray()
        val buffer = ByteBuffer.wrap(data, padding, data.size - padding)
        return PackedPixels(
            buffer,
            rows[0].size,
            rows.size,
            order,
            data.size / rows.size,
            orientation
        )
    }
}
