package edgecase

/**
 * A YUV 4:2:0 frame in full-range BT.601, as Android's cameras give it. The planes' strides cover
 * I420, NV12 and NV21.
 */
public class YuvPixels @JvmOverloads constructor(
    private val luma: Plane,
    private val u: Plane,
    private val v: Plane,
    width: Int,
    height: Int,
    orientation: Orientation = Orientation.UPRIGHT
) : Pixels(width, height, orientation) {
    init {
        luma.checkHolds("The Y plane", width, height)
        u.checkHolds("The U plane", (width + 1) / 2, (height + 1) / 2)
        v.checkHolds("The V plane", (width + 1) / 2, (height + 1) / 2)
    }

    override fun read(x: Int, y: Int, vertical: Boolean, line: IntArray) {
        val greys = luma.line(x, y, vertical, line.size)
        // Two pixels share each chroma sample, and the line may start with the second.
        val odd = (if (vertical) y else x) % 2
        val samples = (odd + line.size + 1) / 2
        val blues = u.line(x / 2, y / 2, vertical, samples)
        val reds = v.line(x / 2, y / 2, vertical, samples)
        for (i in line.indices) {
            val grey = greys[i].unsigned()
            val cb = blues[(i + odd) shr 1].unsigned() - 128
            val cr = reds[(i + odd) shr 1].unsigned() - 128
            line[i] = argb(
                shifted(grey, RED_OF_CR * cr),
                shifted(grey, GREEN_OF_CB * cb + GREEN_OF_CR * cr),
                shifted(grey, BLUE_OF_CB * cb)
            )
        }
    }
}

// In fixed point, so that no pixel needs a float rounded.
private const val ONE = 1 shl 16
private const val RED_OF_CR = (1.402 * ONE).toInt()
private const val GREEN_OF_CB = (-0.344136 * ONE).toInt()
private const val GREEN_OF_CR = (-0.714136 * ONE).toInt()
private const val BLUE_OF_CB = (1.772 * ONE).toInt()

private fun shifted(grey: Int, by: Int) = minOf(255, maxOf(0, grey + ((by + ONE / 2) shr 16)))
