package edgecase.heads

import edgecase.stopIfInterrupted

/**
 * Counts each view of an object once, however many photos show it.
 *
 * The frames of a phone held still are hardly more evidence than one of them. Taken one by one,
 * they would pull their class's mean toward them, and make objects seem never to vary.
 */
internal object Views {
    /** The view of a photo that shows nothing. */
    const val NO_VIEW = -1

    // Photos are one view within this cosine distance, or this share of that between two classes.
    private const val FARTHEST = 0.09
    private const val SHARE_OF_GAP = 0.17

    /** A photo is compared with only this many of its class's latest views, to bound the cost. */
    private const val RECENT = 64

    /** The cosine distance within which photos are one view. */
    fun reachAt(meanGap: Double, farthest: Double = FARTHEST): Double = minOf(
        farthest,
        SHARE_OF_GAP * meanGap
    )

    /**
     * Each photo's view. Views are numbered class by class. A blank photo has [NO_VIEW], unless its
     * class has no other kind.
     */
    fun group(photos: Examples, blank: List<Boolean>, farthest: Double = FARTHEST): IntArray {
        val units = photos.embeddings.map { it.unit() }
        val shown = shownPhotos(photos.classes, blank)
        val gaps = gaps(shown.map { mean(units.slice(it)) })
        val reach = if (shown.size > 1) reachAt(meanGap(gaps), farthest) else farthest
        val views = IntArray(units.size) { NO_VIEW }
        var count = 0
        for (positions in shown) {
            val own = groupClass(units.slice(positions), reach)
            positions.zip(own) { at, view -> views[at] = count + view }
            count += own.max() + 1
        }
        return views
    }

    /** One example for each view: the mean of its photos. */
    fun merged(photos: Examples, views: IntArray): Examples = Examples(
        groupMeans(photos.embeddings, views),
        members(views).map { photos.classes[it.first()] }.toIntArray()
    )

    /** Whether views run from 0 up, each is of one class, and every class has one. */
    fun fitClasses(views: IntArray, classes: IntArray): Boolean {
        val (numbers, owners) = views.zip(classes).filter { it.first != NO_VIEW }.distinct().unzip()
        return numbers.sorted() == numbers.indices.toList() && owners.toSet() == classes.toSet()
    }

    /**
     * The mean cosine distance from each class's photos to each other class's. A class's centre is
     * the mean of its embeddings at length 1.
     */
    fun gaps(centres: List<DoubleArray>): List<List<Double>> = centres.mapIndexed { k, centre ->
        stopIfInterrupted()
        (centres.indices - k).map { maxOf(0.0, 1 - (centre dot centres[it])) }
    }

    fun meanGap(gaps: List<List<Double>>): Double = gaps.map { it.average() }.average()

    /** Each photo joins the nearest view within [reach], or else starts one. */
    private fun groupClass(units: List<FloatArray>, reach: Double): List<Int> {
        val sums = ArrayList<Sum>()
        return units.map { unit ->
            stopIfInterrupted()
            val photo = unit.toDoubles()
            val recent = maxOf(0, sums.size - RECENT) until sums.size
            val view = recent.minByOrNull { sums[it].distance(photo) }
                ?.takeIf { sums[it].distance(photo) < reach }
                ?: sums.size.also { sums += Sum(photo.size) }
            view.also { sums[it].add(photo) }
        }
    }

    private class Sum(size: Int) {
        private val values = DoubleArray(size)
        private var length = SHORTEST

        fun add(unit: DoubleArray) {
            values.add(unit)
            length = values.length()
        }

        fun distance(unit: DoubleArray) = 1 - (values dot unit) / length
    }
}

/** Each class's photos. A blank one counts only if its class has no other kind. */
internal fun shownPhotos(classes: IntArray, blank: List<Boolean>): List<List<Int>> =
    members(classes).map { all -> all.filterNot(blank::get).ifEmpty { all } }
