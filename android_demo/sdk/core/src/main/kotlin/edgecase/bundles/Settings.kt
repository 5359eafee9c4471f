package edgecase

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable

/** How an embedding becomes a label. `docs/formats.md` defines each. */
@Serializable
public enum class HeadName {
    @SerialName("mahalanobis-shared")
    MAHALANOBIS_SHARED,

    @SerialName("mahalanobis")
    MAHALANOBIS,

    @SerialName("mahalanobis-diagonal")
    MAHALANOBIS_DIAGONAL,

    @SerialName("cosine")
    COSINE,

    @SerialName("euclidean")
    EUCLIDEAN,

    @SerialName("linear")
    LINEAR;

    override fun toString(): String = serializer().descriptor.getElementName(ordinal)
}

/** How a model adapts unless the caller says otherwise. */
@Serializable
public data class Defaults(
    val head: HeadName,
    val passes: Int,
    val strength: Double,
    val mahalanobisScale: Double,
    val unknown: UnknownSettings
) {
    init {
        require(passes in 1..Limits.PASSES && strength in 0.0..1.0 && mahalanobisScale > 0) {
            "a default is out of range"
        }
    }
}

/** The constants of the rule that tells known from unknown. */
@Serializable
public data class UnknownSettings(
    val priorSpread: Double,
    val priorWeight: Double,
    val pooledWeight: Double,
    val margin: Double,
    val offset: Double
) {
    init {
        val smallest = minOf(priorSpread, priorWeight, pooledWeight, offset)
        require(smallest > 0 && priorSpread < 1 && margin >= 0) {
            "a constant for unknown objects is out of range"
        }
    }
}
