package edgecase

import edgecase.heads.Examples
import edgecase.heads.SHORTEST
import edgecase.heads.Scatter
import edgecase.heads.add
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.minus
import edgecase.heads.times
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import kotlin.math.sqrt

// What an object is told apart from: its photos' surroundings, the other objects, and empty rooms.
private const val OBJECTS_WEIGHT = 0.36
private const val ROOMS_WEIGHT = 0.3
private const val RIDGE = 1.0

/** A linear discriminant for each object, which gives about 1 on its cells and 0 elsewhere. */
internal class Detector(val weight: List<FloatArray>, val bias: FloatArray) {
    fun heats(cells: Cells): List<DoubleArray> =
        weight.mapIndexed { k, row -> cells.heat { (row dot cells.units[it]) + bias[k] } }

    companion object {
        /** From the marks of the views, and the background's cells. Each class counts the same. */
        fun fit(prototypes: Examples, surroundings: Examples, rooms: List<FloatArray>): Detector {
            val origin = mean(surroundings.means)
            if (rooms.isNotEmpty()) origin.add(mean(rooms) - origin, ROOMS_WEIGHT)
            fun offset(cell: FloatArray) = cell.toDoubles() - origin
            fun Examples.rows(weight: Double) = embeddings.mapIndexed { i, cell ->
                offset(cell) * sqrt(weight / (means.size * counts[classes[i]]))
            }
            val factor = surroundings.rows(1.0) + prototypes.rows(OBJECTS_WEIGHT) +
                rooms.map { offset(it) * sqrt(ROOMS_WEIGHT / rooms.size) }
            val offsets = prototypes.means.map(::offset)
            val solved = offsets.map(Scatter(factor).solver(origin.size / RIDGE))
            // Scaled each by its own reach, a plain object's heat would drown the others' in noise.
            val reaches = solved.zip(offsets) { row, offset -> maxOf(row dot offset, SHORTEST) }
            val usual = reaches.average()
            val weight = solved.zip(reaches) { row, reach -> row * (1 / sqrt(reach * usual)) }
            val bias = DoubleArray(weight.size) { -(weight[it] dot origin) }
            return Detector(weight.map { it.toFloats() }, bias.toFloats())
        }
    }
}
