package edgecase

/**
 * What a photo shows.
 *
 * @property label the nearest class, known or not. Only an empty library has none.
 * @property known false if the photo is too far from that class, shows nothing, or is ignored.
 * @property distance to that class, in units of its radius: 1 or less is known.
 * @property scores each label's probability, given that the photo shows one of them.
 */
public class Prediction(
    public val label: String?,
    public val known: Boolean,
    public val distance: Double,
    public val scores: Map<String, Double>
) {
    /** The label, if the object is known. */
    public val knownLabel: String? get() = label.takeIf { known }

    private val values get() = listOf(label, known, distance, scores)

    override fun equals(other: Any?): Boolean = other is Prediction && values == other.values

    override fun hashCode(): Int = values.hashCode()

    override fun toString(): String =
        "Prediction(label=$label, known=$known, distance=$distance, scores=$scores)"
}
