package edgecase.heads

import edgecase.stopIfInterrupted
import kotlin.math.sqrt

/** Solves `(I + weight * G) x = b`, for a positive semi-definite G given as its lower triangle. */
internal class Cholesky(triangle: List<DoubleArray>, weight: Double) {
    private val lower = triangle.map { it * weight }

    init {
        for ((i, row) in lower.withIndex()) {
            stopIfInterrupted()
            row[i] += 1.0
            for (j in 0 until i) row[j] = eliminated(row, j) / lower[j][j]
            // The identity keeps every pivot at 1 or more, but for rounding.
            row[i] = sqrt(maxOf(1.0, eliminated(row, i)))
        }
    }

    fun solve(b: DoubleArray): DoubleArray {
        val x = b.copyOf()
        for (i in x.indices) x[i] = eliminated(x, i) / lower[i][i]
        for (i in x.indices.reversed()) {
            val row = lower[i]
            x[i] /= row[i]
            for (j in 0 until i) x[j] -= row[j] * x[i]
        }
        return x
    }

    private fun eliminated(values: DoubleArray, at: Int): Double {
        val row = lower[at]
        var rest = values[at]
        for (k in 0 until at) rest -= row[k] * values[k]
        return rest
    }
}

/** The lower triangle of the products of [left] with [right]. */
internal fun products(left: List<DoubleArray>, right: List<DoubleArray> = left) =
    left.mapIndexed { i, row ->
        stopIfInterrupted()
        DoubleArray(i + 1) { row dot right[it] }
    }

/** Solves `(I + weight * UᵀU) x = b` in the smaller of the spaces of U's [rows] and its columns. */
internal class Scatter(private val rows: List<DoubleArray>) {
    private val width = rows.first().size
    private val isWide = rows.size < width
    private val gram = products(
        if (isWide) rows else List(width) { column -> DoubleArray(rows.size) { rows[it][column] } }
    )

    fun solver(weight: Double): (DoubleArray) -> DoubleArray {
        val cholesky = Cholesky(gram, weight)
        if (!isWide) return cholesky::solve
        // Woodbury's identity.
        return { b ->
            val shares = cholesky.solve(DoubleArray(rows.size) { rows[it] dot b })
            b.copyOf().apply { rows.forEachIndexed { i, row -> add(row, -weight * shares[i]) } }
        }
    }
}
