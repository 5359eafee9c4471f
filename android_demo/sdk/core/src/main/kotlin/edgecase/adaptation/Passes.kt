package edgecase

import edgecase.heads.Examples

/**
 * One pass over a context, a photo at a time.
 *
 * CaSE pools over the whole context at every site, and each site's input depends on the gammas
 * before it. The first pass generates gammas from its running means, and each later one from the
 * means that the pass before it [settled] on. The fixed point is the whole-batch result.
 */
internal class Pass(
    private val graphs: Graphs,
    private val strength: Double,
    private val settled: FloatArray? = null
) {
    private class ClassMean(val values: FloatArray, val photos: Int)

    private val running = DoubleArray(graphs.manifest.statisticsSize)
    private val means = HashMap<String, ClassMean>()
    private val embedded = ArrayList<Pair<String, FloatArray>>()

    /** Those of the latest photo. */
    lateinit var gammas: FloatArray
        private set

    /** If this throws, the pass is as it was. */
    fun add(label: String, photo: Photo) {
        val position = embedded.size + 1
        val mean = means[label] ?: ClassMean(FloatArray(graphs.manifest.embeddingSize), 0)
        val (generated, photoMeans, classMean, embedding) = graphs.run(
            GraphName.CONTEXT,
            photo,
            settled ?: siteMeans(),
            mean.values,
            floatArrayOf(if (settled == null) 1f / position else 0f),
            floatArrayOf(1f / (mean.photos + 1)),
            floatArrayOf(strength.toFloat())
        )
        for (i in running.indices) running[i] += (photoMeans[i] - running[i]) / position
        means[label] = ClassMean(classMean, mean.photos + 1)
        embedded += label to embedding
        gammas = generated
    }

    fun next() = Pass(graphs, strength, siteMeans())

    fun examples(labels: List<String>): Examples {
        val classes = labels.withIndex().associate { it.value to it.index }
        return Examples(
            embedded.map { it.second },
            embedded.map { classes.getValue(it.first) }.toIntArray(),
            labels.map { means.getValue(it).values }
        )
    }

    private fun siteMeans() = FloatArray(running.size) { running[it].toFloat() }
}
