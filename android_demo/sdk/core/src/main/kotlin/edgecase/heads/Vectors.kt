package edgecase.heads

import kotlin.math.exp
import kotlin.math.sqrt

internal infix fun DoubleArray.dot(other: DoubleArray): Double {
    var sum = 0.0
    for (i in indices) sum += this[i] * other[i]
    return sum
}

internal infix fun FloatArray.dot(other: FloatArray): Double {
    var sum = 0.0
    for (i in indices) sum += this[i].toDouble() * other[i]
    return sum
}

internal operator fun DoubleArray.minus(other: DoubleArray) =
    DoubleArray(size) { this[it] - other[it] }

internal operator fun FloatArray.minus(other: FloatArray) =
    DoubleArray(size) { this[it].toDouble() - other[it] }

internal operator fun DoubleArray.times(factor: Double) = DoubleArray(size) { this[it] * factor }

/** Adds [factor] times [other], in place. */
internal fun DoubleArray.add(other: DoubleArray, factor: Double = 1.0) {
    for (i in indices) this[i] += factor * other[i]
}

internal fun FloatArray.toDoubles() = DoubleArray(size) { this[it].toDouble() }

internal fun DoubleArray.toFloats() = FloatArray(size) { this[it].toFloat() }

/** Never zero, so that it can divide. */
internal fun FloatArray.length(): Double = maxOf(sqrt(this dot this), 1e-12)

internal fun mean(vectors: List<FloatArray>) = DoubleArray(vectors.first().size).apply {
    for (vector in vectors) add(vector.toDoubles(), 1.0 / vectors.size)
}

internal fun softmax(logits: DoubleArray): DoubleArray {
    val largest = logits.max()
    val exponentials = DoubleArray(logits.size) { exp(logits[it] - largest) }
    return exponentials * (1 / exponentials.sum())
}
