package edgecase

import edgecase.heads.length
import edgecase.heads.unit
import kotlin.math.abs

/** A box's edges lie on a grid this many times finer than the cells. */
private const val FINER = 2

/** The [grid] by [grid] cells of one frame, row by row. A *heat* is a number for each of them. */
internal class Cells(graphs: Graphs, squashed: Square) {
    val grid = graphs.cellSizes.grid

    /** At length 1. */
    val units: List<FloatArray>

    /** Objects tend to give longer cells than walls do. */
    val lengths: DoubleArray

    init {
        val planes = graphs.run(GraphName.CELLS, squashed).single()
        val count = grid * grid
        val cells =
            List(count) { at -> FloatArray(planes.size / count) { planes[it * count + at] } }
        units = cells.map { it.unit() }
        lengths = DoubleArray(count) { cells[it].length() }
    }

    inline fun heat(of: (cell: Int) -> Double) = DoubleArray(grid * grid) { of(it) }

    /** The share of each cell that lies in [box]. */
    fun coverage(box: Box): DoubleArray {
        fun along(at: Int, low: Double, high: Double) =
            maxOf(0.0, minOf(at + 1.0, high * grid) - maxOf(at.toDouble(), low * grid))
        return heat { along(it / grid, box.y0, box.y1) * along(it % grid, box.x0, box.x1) }
    }

    /** The box around where [heat] is over [edge] times its highest. */
    fun boxAround(heat: DoubleArray, edge: Double): Box {
        val rows = List(grid) { finer(heat.copyOfRange(it * grid, (it + 1) * grid)) }
        val columns = List(grid * FINER) { x -> finer(DoubleArray(grid) { rows[it][x] }) }
        val level = edge * columns.maxOf { it.max() }
        return bestBox(columns.size) { x, y -> columns[x][y] - level }
    }

    /** A row or column of a heat, bilinearly on the boxes' grid. */
    private fun finer(line: DoubleArray) = DoubleArray(grid * FINER) { step ->
        val place = ((step + 0.5) / FINER - 0.5).coerceIn(0.0, grid - 1.0)
        line.indices.sumOf { line[it] * maxOf(0.0, 1 - abs(place - it)) }
    }
}

/** The first box with the largest sum, in a square of gains and losses. */
internal fun bestBox(side: Int, gain: (x: Int, y: Int) -> Double): Box {
    // For each row's top, the sums above it up to each column.
    val sums = List(side + 1) { DoubleArray(side + 1) }
    for (y in 0 until side) {
        var row = 0.0
        for (x in 0 until side) {
            row += gain(x, y)
            sums[y + 1][x + 1] = sums[y][x + 1] + row
        }
    }
    var largest = Double.NEGATIVE_INFINITY
    var best = emptyList<Int>()
    for (top in 0 until side) {
        for (bottom in top + 1..side) {
            fun band(x: Int) = sums[bottom][x] - sums[top][x]
            var left = 0
            for (right in 1..side) {
                val sum = band(right) - band(left)
                if (sum > largest) {
                    largest = sum
                    best = listOf(left, top, right, bottom)
                }
                if (sum < 0) left = right
            }
        }
    }
    return best.map { it.toDouble() / side }.toBox()
}

/** A [cell]'s squared distance from the middle, which is 1 at the middle of an edge. */
internal fun offCentre(grid: Int, cell: Int): Double =
    listOf(cell / grid, cell % grid).map { 2.0 * it / maxOf(1, grid - 1) - 1 }.sumOf { it * it }
