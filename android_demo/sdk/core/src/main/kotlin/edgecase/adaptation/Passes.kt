package edgecase

import edgecase.heads.Examples
import edgecase.heads.toFloats

/** Runs [passes] passes, but for a [first] that has been run. Photos are read anew in each. */
internal fun adaptInPasses(
    graphs: Graphs,
    context: Context,
    passes: Int,
    strength: Double,
    progress: Progress,
    first: Pass?
): Embedded {
    val left = if (first == null) passes else passes - 1
    var latest = first
    var done = 0
    repeat(left) {
        val pass = latest?.next() ?: Pass(graphs, strength)
        for ((label, photo) in context.photos) {
            pass.add(label, photo.atSize(graphs.imageSize))
            progress.report("Adapting", ++done, left * context.photos.size)
        }
        latest = pass
    }
    return checkNotNull(latest).result(context.labels)
}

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
    private var count = 0

    /** By label, each photo's embedding and whether it is blank. */
    private val embedded = HashMap<String, MutableList<Pair<FloatArray, Boolean>>>()

    /** Those of the latest photo. */
    private lateinit var gammas: FloatArray

    /** If this throws, the pass is as it was. */
    fun add(label: String, photo: Square) {
        val position = count + 1
        val mean = means[label] ?: ClassMean(FloatArray(graphs.manifest.embeddingSize), 0)
        val (generated, photoMeans, classMean, embedding) = graphs.run(
            GraphName.CONTEXT,
            photo,
            settled ?: running.toFloats(),
            mean.values,
            floatArrayOf(if (settled == null) 1f / position else 0f),
            floatArrayOf(1f / (mean.photos + 1)),
            floatArrayOf(strength.toFloat())
        )
        for (i in running.indices) running[i] += (photoMeans[i] - running[i]) / position
        means[label] = ClassMean(classMean, mean.photos + 1)
        embedded.getOrPut(label, ::ArrayList) += embedding to photo.isBlank()
        count = position
        gammas = generated
    }

    fun next() = Pass(graphs, strength, running.toFloats())

    /** In a context's order, whichever order the classes' photos came in. */
    fun result(labels: List<String>): Embedded {
        val classes = labels.withIndex().associate { it.value to it.index }
        val (owners, rows) = roundRobin(labels, embedded).unzip()
        val (embeddings, blank) = rows.unzip()
        val examples = Examples(
            embeddings,
            owners.map(classes::getValue).toIntArray(),
            labels.map { means.getValue(it).values }
        )
        return Embedded(gammas, examples, blank)
    }
}
