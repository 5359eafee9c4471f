package edgecase.heads

/** What a head is fitted on: N [embeddings], their [classes], and K [means]. No class is empty. */
internal class Examples(
    val embeddings: List<FloatArray>,
    val classes: IntArray,
    val means: List<FloatArray> = groupMeans(embeddings, classes)
) {
    val counts = IntArray(means.size).also { counts -> classes.forEach { counts[it]++ } }

    fun members(k: Int): List<FloatArray> = embeddings.filterIndexed { i, _ -> classes[i] == k }
}

/** The positions that belong to each of the groups from 0 up. */
internal fun members(groups: IntArray): List<List<Int>> {
    val positions = groups.indices.groupBy(groups::get)
    return List(groups.max() + 1) { positions[it].orEmpty() }
}

/** At most [most] of these items, at even steps from the first. */
internal fun <T> List<T>.spaced(most: Int): List<T> {
    val count = minOf(most, size)
    return List(count) { this[it * size / count] }
}
