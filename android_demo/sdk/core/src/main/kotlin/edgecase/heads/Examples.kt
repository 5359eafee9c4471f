package edgecase.heads

/** An embedded context: N [embeddings], their [classes], and K [means]. No class is empty. */
internal class Examples(
    val embeddings: List<FloatArray>,
    val classes: IntArray,
    val means: List<FloatArray>
) {
    val counts = IntArray(means.size).also { counts -> classes.forEach { counts[it]++ } }

    fun members(k: Int): List<FloatArray> = embeddings.filterIndexed { i, _ -> classes[i] == k }
}
