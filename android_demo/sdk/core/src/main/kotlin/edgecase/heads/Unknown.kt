package edgecase.heads

import edgecase.UnknownSettings
import kotlin.math.sqrt

private const val WIDEST_SPREAD = 0.99

/**
 * The cosine distance from each class's mean within which a query is known.
 *
 * A softmax is sure of itself even on something it has never seen, so this goes by how far a
 * class's own photos lie apart. With few photos that says little, so a class leans on the whole
 * context, and the context on the model's constant.
 */
internal fun classRadii(examples: Examples, settings: UnknownSettings): FloatArray =
    with(settings) {
        val counts = examples.counts
        val scatter = DoubleArray(counts.size) { k ->
            val sum = DoubleArray(examples.means[k].size)
            for (member in examples.members(k)) sum.add(member.toDoubles(), 1 / member.length())
            maxOf(0.0, counts[k] - (sum dot sum) / counts[k])
        }
        val freedom = counts.sum() - counts.size
        val pooled = (priorWeight * priorSpread + scatter.sum()) / (priorWeight + freedom)
        FloatArray(counts.size) { k ->
            val blended = (pooledWeight * pooled + scatter[k]) / (pooledWeight + counts[k] - 1)
            val spread = minOf(WIDEST_SPREAD, blended)
            // Where a new photo would lie from the mean of this many.
            val expected = 1 - (1 - spread) / sqrt(1 - spread + spread / counts[k])
            (expected + (1 - expected) * (margin * expected + offset)).toFloat()
        }
    }
