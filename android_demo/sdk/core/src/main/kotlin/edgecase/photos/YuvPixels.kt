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
        for (i in line.indices) line[i] = if (vertical) colorAt(x, y + i) else colorAt(x + i, y)
    }

    private fun colorAt(x: Int, y: Int): Int {
        val grey = luma.sample(x, y)
        val cb = u.sample(x / 2, y / 2) - 128
        val cr = v.sample(x / 2, y / 2) - 128
        return argb(
            rounded(grey + 1.402f * cr),
            rounded(grey - 0.344136f * cb - 0.714136f * cr),
            rounded(grey + 1.772f * cb)
        )
    }

    private fun rounded(value: Float) = (value + 0.5f).toInt().coerceIn(0, 255)
}
