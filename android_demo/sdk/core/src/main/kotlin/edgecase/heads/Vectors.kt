package edgecase.heads

import kotlin.math.exp
import kotlin.math.sqrt

internal infix fun DoubleArray.dot(other: DoubleArray): Double = dot(other, size)

/** Of the first [count] elements. Four sums take turns, so that none waits for its last addition. */
internal fun DoubleArray.dot(other: DoubleArray, count: Int): Double {
    var a = 0.0
    var b = 0.0
    var c = 0.0
    var d = 0.0
    var i = 0
    while (i < count - 3) {
        a += this[i] * other[i]
        b += this[i + 1] * other[i + 1]
        c += this[i + 2] * other[i + 2]
        d += this[i + 3] * other[i + 3]
        i += 4
    }
    for (rest in i until count) a += this[rest] * other[rest]
    return (a + b) + (c + d)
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

/** A shorter length counts as this, so that it can divide. */
internal const val SHORTEST = 1e-12

internal fun FloatArray.length(): Double = maxOf(sqrt(this dot this), SHORTEST)

internal fun DoubleArray.length(): Double = maxOf(sqrt(this dot this), SHORTEST)

/** At length 1. Zero stays zero. */
internal fun FloatArray.unit(): FloatArray = (toDoubles() * (1 / length())).toFloats()

internal fun mean(vectors: List<FloatArray>) = DoubleArray(vectors.first().size).apply {
    for (vector in vectors) add(vector.toDoubles(), 1.0 / vectors.size)
}

/** The mean of the vectors in each of the [groups] from 0 up, none of which is empty. */
internal fun groupMeans(vectors: List<FloatArray>, groups: IntArray): List<FloatArray> =
    members(groups).map { mean(vectors.slice(it)).toFloats() }

internal fun median(values: List<Double>): Double =
    values.sorted().run { (this[(size - 1) / 2] + this[size / 2]) / 2 }

internal fun softmax(logits: DoubleArray): DoubleArray {
    val largest = logits.max()
    val exponentials = DoubleArray(logits.size) { exp(logits[it] - largest) }
    return exponentials * (1 / exponentials.sum())
}
