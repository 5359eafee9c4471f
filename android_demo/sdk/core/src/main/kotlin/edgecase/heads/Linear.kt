package edgecase.heads

import edgecase.stopIfInterrupted
import java.util.Random
import kotlin.math.pow
import kotlin.math.sqrt

private const val STEPS = 500
private const val BATCH = 128
private const val FIRST_RATE = 1e-3
private const val LAST_RATE = 1e-5
private const val WEIGHT_DECAY = 1e-5

/**
 * UpperCaSE's head: softmax regression from zero weights, by Adam on batches drawn with
 * replacement. The seed is fixed, but the draws are not NumPy's, so nor are the weights.
 */
internal fun fitLinear(examples: Examples): Affine {
    val inputs = examples.embeddings.map { it.toDoubles() + 1.0 }
    val width = inputs.first().size
    val classes = List(examples.means.size) { AdamVector(width) }
    val random = Random(0)
    for (step in 1..STEPS) {
        stopIfInterrupted()
        val gradients = classes.map { it.values * WEIGHT_DECAY }
        val batch = List(BATCH) { random.nextInt(inputs.size) }.groupingBy { it }.eachCount()
        for ((row, repeats) in batch) {
            val errors = softmax(DoubleArray(classes.size) { classes[it].values dot inputs[row] })
            errors[examples.classes[row]] -= 1.0
            for (k in classes.indices) gradients[k].add(inputs[row], errors[k] * repeats / BATCH)
        }
        val rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * (step - 1) / (STEPS - 1)
        for (k in classes.indices) classes[k].descend(gradients[k], step, rate)
    }
    return Affine(
        classes.map { it.values.copyOf(width - 1).toFloats() },
        FloatArray(classes.size) { classes[it].values.last().toFloat() }
    )
}

private class AdamVector(size: Int) {
    val values = DoubleArray(size)
    private val momentum = DoubleArray(size)
    private val variance = DoubleArray(size)

    fun descend(gradient: DoubleArray, step: Int, rate: Double) {
        val stride = rate / (1 - 0.9.pow(step))
        val varianceBias = 1 - 0.999.pow(step)
        for (i in values.indices) {
            momentum[i] += 0.1 * (gradient[i] - momentum[i])
            variance[i] += 0.001 * (gradient[i] * gradient[i] - variance[i])
            values[i] -= stride * momentum[i] / (sqrt(variance[i] / varianceBias) + 1e-8)
        }
    }
}
