package edgecase

/**
 * The mean colour of each block of [across] by [down] pixels in the upright [window], row by row.
 * Both are powers of two. Pixels are read as they lie in memory, and only the means are turned
 * upright.
 */
internal fun Pixels.blockMeans(window: Window, across: Int, down: Int): IntArray {
    val stored = stored(window)
    val (blockWidth, blockHeight) = if (orientation.swapsAxes) down to across else across to down
    val (columns, rows) = window.width / across to window.height / down
    val area = across * down
    val shift = area.countTrailingZeroBits()
    fun mean(sum: Long) = ((sum + area / 2) shr shift).toInt()
    val means = IntArray(columns * rows)
    val line = IntArray(stored.width)
    val sums = LongArray(3 * (stored.width / blockWidth))
    for (y in 0 until stored.height / blockHeight) {
        sums.fill(0)
        repeat(blockHeight) {
            readOpaque(stored.left, stored.top + y * blockHeight + it, line)
            addBlocks(line, blockWidth, sums)
        }
        val first = orientation.uprightIndex(0, y, columns, rows)
        val step = orientation.uprightIndex(1, y, columns, rows) - first
        for (x in 0 until sums.size / 3) {
            means[first + x * step] =
                argb(mean(sums[3 * x]), mean(sums[3 * x + 1]), mean(sums[3 * x + 2]))
        }
    }
    return means
}

/** The inner loop is the long one, since a block is mostly a few pixels wide. */
private fun addBlocks(line: IntArray, blockWidth: Int, sums: LongArray) {
    repeat(blockWidth) { offset ->
        for (block in 0 until sums.size / 3) {
            val color = line[block * blockWidth + offset]
            sums[3 * block] += color.red().toLong()
            sums[3 * block + 1] += color.green().toLong()
            sums[3 * block + 2] += color.blue().toLong()
        }
    }
}

/** Where the stored ([x], [y]) comes in an upright grid of [columns] by [rows]. */
private fun Orientation.uprightIndex(x: Int, y: Int, columns: Int, rows: Int): Int {
    val column = if (swapsAxes) y else x
    val row = if (swapsAxes) x else y
    return (if (reversesY) rows - 1 - row else row) * columns +
        if (reversesX) columns - 1 - column else column
}
