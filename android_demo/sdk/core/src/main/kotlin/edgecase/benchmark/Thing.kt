package edgecase.benchmark

import edgecase.Frame

private const val WIDTH = 640
private const val HEIGHT = 480
private const val TOP = 140
private const val SIDE = 200
private const val CHECK = 25
private const val GREY = 0x808080

/** What the benchmark teaches and finds: red and white checks, and a blue disc. */
internal enum class Thing(private val color: (x: Int, y: Int) -> Int) {
    CHECKS({ x, y -> if ((x / CHECK + y / CHECK) % 2 == 1) 0xFFFFFF else 0xFF0000 }),
    DISC({ x, y ->
        val radius = SIDE / 2
        val (across, down) = x - radius to y - radius
        if (across * across + down * down < radius * radius) 0x0000FF else GREY
    });

    /** A grey frame with this thing in a square that starts at [left]. */
    fun frame(left: Int): Frame {
        val rgb = ByteArray(3 * WIDTH * HEIGHT) { at ->
            val x = at / 3 % WIDTH - left
            val y = at / 3 / WIDTH - TOP
            val shown = if (x in 0 until SIDE && y in 0 until SIDE) color(x, y) else GREY
            (shown shr Byte.SIZE_BITS * (2 - at % 3)).toByte()
        }
        return Frame(WIDTH, HEIGHT, rgb)
    }

    companion object {
        val TAUGHT_AT = listOf(120, 220, 320)
        const val ASKED_AT = 170
    }
}
