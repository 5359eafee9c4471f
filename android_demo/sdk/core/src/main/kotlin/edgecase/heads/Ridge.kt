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

    private fun eliminated(values: DoubleArray, at: Int) = values[at] - lower[at].dot(values, at)
}

/** The lower triangle of the products of [left] with [right]. */
internal fun products(left: List<DoubleArray>, right: List<DoubleArray>) =
    left.mapIndexed { i, row ->
        stopIfInterrupted()
        DoubleArray(i + 1) { row dot right[it] }
    }

/** This many rows stay in the cache while they are added to the whole triangle. */
private const val BLOCK = 32

/**
 * The lower triangle of `UᵀU`, from U's [rows]. It is most of a large library's edit. Compilers
 * vectorise these sums of four rows, as they do not a dot product.
 */
private fun gram(rows: List<DoubleArray>): List<DoubleArray> {
    val zeros = DoubleArray(rows.first().size)
    val triangle = List(zeros.size) { DoubleArray(it + 1) }
    for (block in rows.chunked(BLOCK)) {
        stopIfInterrupted()
        val fours = block.windowed(4, 4, partialWindows = true) { it + List(3) { zeros } }
        for (sums in triangle) for ((a, b, c, d) in fours) sums.addProducts(a, b, c, d)
    }
    return triangle
}

private fun DoubleArray.addProducts(
    a: DoubleArray,
    b: DoubleArray,
    c: DoubleArray,
    d: DoubleArray
) {
    val ofA = a[lastIndex]
    val ofB = b[lastIndex]
    val ofC = c[lastIndex]
    val ofD = d[lastIndex]
    for (j in indices) this[j] += ofA * a[j] + ofB * b[j] + ofC * c[j] + ofD * d[j]
}

/** Solves `(I + weight * UᵀU) x = b` in the smaller of the spaces of U's [rows] and its columns. */
internal class Scatter(private val rows: List<DoubleArray>) {
    private val width = rows.first().size
    private val isWide = rows.size < width
    private val gram = gram(
        if (isWide) List(width) { column -> DoubleArray(rows.size) { rows[it][column] } } else rows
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
