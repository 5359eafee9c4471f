package edgecase.heads

import edgecase.Defaults
import edgecase.HeadName

/** A fitted classifier. It runs here because none of the engines has a solver. */
internal fun interface Head {
    /** A score for each class. The highest wins. */
    fun scores(query: FloatArray): DoubleArray
}

/** A head that is one K x D product. Profiles store it, so that loading fits nothing. */
internal class Affine(val weight: List<FloatArray>, val bias: FloatArray) : Head {
    override fun scores(query: FloatArray) = DoubleArray(bias.size) {
        (weight[it] dot query) + bias[it]
    }
}

internal val HeadName.isAffine: Boolean
    get() = this == HeadName.MAHALANOBIS_SHARED || this == HeadName.LINEAR

internal fun HeadName.fit(examples: Examples): Head = when (this) {
    HeadName.MAHALANOBIS_SHARED -> fitShared(examples)
    HeadName.MAHALANOBIS -> PerClass(examples)
    HeadName.MAHALANOBIS_DIAGONAL -> Diagonal(examples)
    HeadName.COSINE -> Cosine(examples)
    HeadName.EUCLIDEAN -> Euclidean(examples)
    HeadName.LINEAR -> fitLinear(examples)
}

/** What a head's scores are multiplied by before the softmax. */
internal fun HeadName.logitScale(defaults: Defaults): Double = when (this) {
    HeadName.MAHALANOBIS_SHARED, HeadName.MAHALANOBIS, HeadName.MAHALANOBIS_DIAGONAL ->
        defaults.mahalanobisScale

    // Cosines lie too close together for a softmax to tell them apart.
    HeadName.COSINE -> 30.0

    HeadName.EUCLIDEAN, HeadName.LINEAR -> 1.0
}
