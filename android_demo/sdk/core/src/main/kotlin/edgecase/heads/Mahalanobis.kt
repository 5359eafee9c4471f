package edgecase.heads

import kotlin.math.sqrt

// Bateni et al., "Improved Few-Shot Visual Classification", CVPR 2020. The score of class k is
// -(x - μₖ)ᵀ Qₖ⁻¹ (x - μₖ), with Qₖ = I + (nₖ Σₖ + Σ) / (nₖ + 1). A dense Qₖ is 13 MB at D = 1280,
// so these work with the N embeddings instead. That subtracts large numbers, hence doubles.

/** The share of a usual class's noise that the larger ones are given. */
private const val HANDICAP = 0.6

/**
 * One Q for all classes, in which each has the same weight, whatever its size. The query's own term
 * is the same for each, so the scores leave it out.
 */
internal fun fitShared(examples: Examples): Affine = with(examples) {
    val centres = handicappedMeans(examples)
    val width = centres.first().size
    val centre = DoubleArray(width).apply { centres.forEach { add(it, 1.0 / centres.size) } }
    val harmonicCount = counts.size / counts.sumOf { 1.0 / it }
    val within = embeddings.mapIndexed { i, embedding ->
        (embedding - means[classes[i]]).copyOf(width) * sqrt(1.0 / counts[classes[i]])
    }
    val between = centres.map { (it - centre) * sqrt(1 / (harmonicCount + 1)) }
    val solved = centres.map(Scatter(within + between).solver(1.0 / centres.size))
    Affine(
        solved.map { (it.copyOf(means.first().size) * 2.0).toFloats() },
        FloatArray(means.size) { -(solved[it] dot centres[it]).toFloat() }
    )
}

/**
 * The mean of a few photos is noisy, and so lies far from every query: a large class would take the
 * small ones' queries. Its mean is therefore moved as far, along an axis of its own.
 */
private fun handicappedMeans(examples: Examples): List<DoubleArray> = with(examples) {
    // Not the smallest count: an object that always looks the same has one view, and an exact mean.
    val usual = counts.sorted()[(counts.size - 1) / 2]
    val noise = means.mapIndexed { k, mean ->
        val scatter = members(k).sumOf { member -> (member - mean).let { it dot it } }
        HANDICAP * scatter / maxOf(counts[k] - 1, 1) * maxOf(1.0 / usual - 1.0 / counts[k], 0.0)
    }
    val moved = means.indices.filter { noise[it] > 0 }
    means.mapIndexed { k, mean ->
        mean.toDoubles() + moved.map { if (it == k) sqrt(noise[k]) else 0.0 }
    }
}

/**
 * A Q for each class: `A = I + Σ / (n + 1)`, which classes of one size share, and a correction of
 * rank n for the class's own photos.
 */
internal class PerClass(private val examples: Examples) : Head {
    private val solvers = with(examples) {
        val centre = mean(embeddings)
        val scatter = Scatter(embeddings.map { it.toDoubles() - centre })
        counts.distinct().associateWith { scatter.solver(1.0 / embeddings.size / (it + 1)) }
    }

    private val classes = examples.means.indices.map(::ClassMetric)

    override fun scores(query: FloatArray): DoubleArray {
        val solved = solvers.mapValues { (_, solve) -> solve(query.toDoubles()) }
        return DoubleArray(classes.size) {
            -classes[it].distance(query, solved.getValue(examples.counts[it]))
        }
    }

    private inner class ClassMetric(k: Int) {
        private val mean = examples.means[k]
        private val solve = solvers.getValue(examples.counts[k])
        private val weight = 1.0 / (examples.counts[k] + 1)
        private val solvedMean = solve(mean.toDoubles())
        private val residuals = examples.members(k).map { it - mean }
        private val correction = Cholesky(products(residuals, residuals.map(solve)), weight)

        fun distance(query: FloatArray, solvedQuery: DoubleArray): Double {
            val solved = solvedQuery - solvedMean
            val along = DoubleArray(residuals.size) { residuals[it] dot solved }
            return ((query - mean) dot solved) - weight * (along dot correction.solve(along))
        }
    }
}

/** Only the diagonal of each class's Q. */
internal class Diagonal(examples: Examples) : Head {
    private val means = examples.means
    private val variances = with(examples) {
        val overall = squaredOffsets(embeddings, mean(embeddings)) * (1.0 / embeddings.size)
        means.mapIndexed { k, mean ->
            val own = squaredOffsets(members(k), mean.toDoubles())
            DoubleArray(mean.size) { 1 + (own[it] + overall[it]) / (counts[k] + 1) }
        }
    }

    override fun scores(query: FloatArray) = DoubleArray(means.size) { k ->
        val offset = query - means[k]
        -offset.indices.sumOf { offset[it] * offset[it] / variances[k][it] }
    }

    private fun squaredOffsets(vectors: List<FloatArray>, centre: DoubleArray) =
        DoubleArray(centre.size) { i ->
            vectors.sumOf { (it[i] - centre[i]) * (it[i] - centre[i]) }
        }
}
