package edgecase.demo.teaching

import edgecase.Box

/** A square about the place that the user tapped. [side] is a share of the photo's shorter side. */
data class Mark(val x: Float, val y: Float, val side: Float = 0.5f) {
    /** In a photo that is [aspect] times as wide as it is high. The photo's edges cut it. */
    fun box(aspect: Double): Box {
        val across = side / 2 / maxOf(aspect, 1.0)
        val down = side / 2 * minOf(aspect, 1.0)
        fun inside(share: Double) = share.coerceIn(0.0, 1.0)
        return Box(inside(x - across), inside(y - down), inside(x + across), inside(y + down))
    }

    companion object {
        val SIDES = 0.2f..1f
    }
}
