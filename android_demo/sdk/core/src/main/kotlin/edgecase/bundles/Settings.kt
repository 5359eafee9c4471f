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

/**
 * How a model adapts unless the caller says otherwise.
 *
 * @property passes 1 marks an adapter that ignores the context.
 */
@Serializable
@ConsistentCopyVisibility
public data class Defaults internal constructor(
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

    /** The passes to run when the caller [asked] for these, or null for a sample. */
    internal fun passesFor(asked: Int?): Int? = asked ?: passes.takeIf { it == 1 }
}

/**
 * What the rule that tells known from unknown takes from the model.
 *
 * @property priorSpread the cosine distance between two photos of a class that has no neighbour.
 */
@Serializable
@ConsistentCopyVisibility
public data class UnknownSettings internal constructor(val priorSpread: Double) {
    init {
        require(priorSpread > 0 && priorSpread < 1) { "its prior spread is out of range" }
    }
}
