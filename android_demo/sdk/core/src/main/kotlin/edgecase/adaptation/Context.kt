package edgecase

/** Labelled photos, checked and put in the one order that every SDK uses. None is opened. */
internal class Context(photosByLabel: Map<String, List<Photo>>) {
    val labels = Labels.inOrder(photosByLabel.keys)

    /** Round-robin, which keeps the first pass's running means close to the whole context's. */
    val photos: List<Pair<String, Photo>>

    init {
        if (labels.isEmpty()) throw InvalidInput("There are no photos to adapt on.")
        val classes = labels.map { it to photosByLabel.getValue(it) }
        for ((label, members) in classes) checkNotEmpty(label, members)
        val count = classes.sumOf { it.second.size.toLong() }
        Limits.enforce("The context", count, "photos", Limits.PHOTOS)
        photos = (0 until classes.maxOf { it.second.size }).flatMap { turn ->
            classes.mapNotNull { (label, members) -> members.getOrNull(turn)?.let { label to it } }
        }
    }
}

internal fun checkNotEmpty(label: String, photos: List<Photo>) {
    if (photos.isEmpty()) throw InvalidInput("The class '$label' has no photos.")
}
