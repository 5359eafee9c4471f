package edgecase

/**
 * Labelled photos, in the one order that every SDK uses.
 *
 * @property photos round-robin, which keeps the first pass's running means close to the whole
 *   context's.
 * @property names in a library, each photo's file, by which a later context knows it again.
 */
internal class Context(
    val labels: List<String>,
    val photos: List<Pair<String, Photo>>,
    val names: List<String> = emptyList()
) {
    /** What decides a photo's embedding: its name, and its box as a profile stores it. */
    data class Key(val name: String, val box: List<Float>?)

    /** Each photo's index in [labels]. */
    val classes: IntArray = labels.withIndex().associate { it.value to it.index }
        .let { indices -> IntArray(photos.size) { indices.getValue(photos[it].first) } }

    val keys = names.zip(photos) { name, (_, photo) ->
        Key(name, photo.givenBox?.edges?.map(Double::toFloat))
    }

    companion object {
        /**
         * Checks and orders a user's photos. A collection's are not opened. An iterator may reuse
         * its buffer, so a [copy] is made of each of its photos as it comes.
         */
        fun gather(photosByLabel: Map<String, Iterable<Photo>>, copy: (Photo) -> Photo): Context {
            val labels = Labels.inOrder(photosByLabel.keys)
            if (labels.isEmpty()) throw InvalidInput("There are no photos to adapt on.")
            var count = 0
            // In the caller's order, since the iterators may draw on one camera.
            val classes = photosByLabel.mapValues { (label, given) ->
                given.map { photo ->
                    stopIfInterrupted()
                    Limits.enforce("The context", ++count, "photos", Limits.PHOTOS)
                    if (given is Collection) photo else copy(photo)
                }.also { checkNotEmpty(label, it) }
            }
            return Context(labels, roundRobin(labels, classes))
        }
    }
}

/** The first of each of the [labels]' items, then the second of each, and so on. */
internal fun <T> roundRobin(labels: List<String>, items: Map<String, List<T>>) =
    (0 until (items.values.maxOfOrNull { it.size } ?: 0)).flatMap { turn ->
        labels.mapNotNull { label -> items[label]?.getOrNull(turn)?.let { label to it } }
    }

internal fun checkNotEmpty(label: String, photos: List<*>) {
    if (photos.isEmpty()) throw InvalidInput("The class '$label' has no photos.")
}
