package edgecase

/**
 * What a photo shows.
 *
 * @property label the nearest class, known or not. Only an empty library has none.
 * @property known false if the photo is too far from that class, or shows nothing.
 * @property distance to that class, in units of its radius: 1 or less is known.
 * @property scores each label's probability, given that the photo shows one of them.
 */
public data class Prediction(
    val label: String?,
    val known: Boolean,
    val distance: Double,
    val scores: Map<String, Double>
) {
    /** The label, if the object is known. */
    val knownLabel: String? get() = label.takeIf { known }
}
