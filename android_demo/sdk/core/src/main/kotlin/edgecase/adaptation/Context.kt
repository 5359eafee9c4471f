package edgecase

/**
 * Labelled photos, checked and put in the one order that every SDK uses. A collection's are not
 * opened. An iterator may reuse its buffer, so each of its photos is copied at `size` as it comes.
 */
internal class Context(photosByLabel: Map<String, Iterable<Photo>>, size: Int) {
    val labels = Labels.inOrder(photosByLabel.keys)

    /** Round-robin, which keeps the first pass's running means close to the whole context's. */
    val photos: List<Pair<String, Photo>>

    init {
        if (labels.isEmpty()) throw InvalidInput("There are no photos to adapt on.")
        var count = 0
        // In the caller's order, since the iterators may draw on one camera.
        val classes = photosByLabel.mapValues { (label, given) ->
            given.map { photo ->
                stopIfInterrupted()
                Limits.enforce("The context", ++count, "photos", Limits.PHOTOS)
                if (given is Collection) photo else photo.atSize(size)
            }.also { checkNotEmpty(label, it) }
        }
        photos = (0 until classes.values.maxOf { it.size }).flatMap { turn ->
            labels.mapNotNull { label ->
                classes.getValue(label).getOrNull(turn)?.let { label to it }
            }
        }
    }
}

internal fun checkNotEmpty(label: String, photos: List<*>) {
    if (photos.isEmpty()) throw InvalidInput("The class '$label' has no photos.")
}
