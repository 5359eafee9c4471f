package edgecase.heads

import kotlin.math.sqrt

/** The cosine similarity to each class's mean. */
internal class Cosine(examples: Examples) : Head {
    private val means = examples.means
    private val lengths = means.map { it.length() }

    override fun scores(query: FloatArray): DoubleArray {
        val length = query.length()
        return DoubleArray(means.size) { (means[it] dot query) / (lengths[it] * length) }
    }
}

/** The negative Euclidean distance to each class's mean. */
internal class Euclidean(examples: Examples) : Head {
    private val means = examples.means

    override fun scores(query: FloatArray) = DoubleArray(means.size) {
        val offset = query - means[it]
        -sqrt(offset dot offset)
    }
}
