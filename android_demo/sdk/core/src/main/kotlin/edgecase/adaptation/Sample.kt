package edgecase

import edgecase.heads.Examples
import edgecase.heads.members
import edgecase.heads.spaced
import edgecase.heads.toFloats

internal const val SAMPLE_SIZE = 12

/**
 * Takes the gammas from a few photos, and embeds every photo once. Only those few are held.
 *
 * A dozen photos give nearly the gammas of any number. Each class has the same say in them, so one
 * with a long burst cannot bend them toward itself.
 */
internal fun adaptOnSample(
    graphs: Graphs,
    context: Context,
    strength: Double,
    progress: Progress,
    embed: Embed = graphs::embedding
): Embedded {
    val classes = context.classes
    fun read(at: Int) = context.photos[at].second.atSize(graphs.imageSize)
    val held = chooseSample(classes).associateWith(::read)
    val total = held.size + classes.size
    val sample = held.map { (at, square) -> classes[at] to square }
    val gammas = runningGammas(graphs, sample, strength)
        .onEachIndexed { earlier, _ -> progress.report("Adapting", earlier + 1, total) }
        .last()
    val (embeddings, blank) = classes.indices.map { at ->
        val square = held[at] ?: read(at)
        (embed(square, gammas) to square.isBlank())
            .also { progress.report("Adapting", held.size + at + 1, total) }
    }.unzip()
    return Embedded(gammas, Examples(embeddings, classes), blank)
}

/** The positions of the sample, given each photo's class: round-robin over the classes. */
internal fun chooseSample(classes: IntArray): List<Int> {
    val chosen = members(classes).spaced(SAMPLE_SIZE)
    val quota = (SAMPLE_SIZE + chosen.size - 1) / chosen.size
    val picks = chosen.map { it.spaced(quota) }
    return (0 until quota).flatMap { turn -> picks.mapNotNull { it.getOrNull(turn) } }
        .take(SAMPLE_SIZE)
}

/** The gammas after each photo of one pass. Blank photos have no say, unless all are blank. */
internal fun runningGammas(graphs: Graphs, sample: List<Pair<Int, Square>>, strength: Double) =
    sequence {
        val shown = sample.filterNot { it.second.isBlank() }.ifEmpty { sample }
        val counts = shown.groupingBy { it.first }.eachCount()
        val running = DoubleArray(graphs.manifest.statisticsSize)
        var total = 0.0
        for ((k, square) in shown) {
            val weight = 1.0 / counts.getValue(k)
            total += weight
            val share = weight / total
            val (gammas, photoMeans) = graphs.run(
                GraphName.CONTEXT,
                square,
                running.toFloats(),
                FloatArray(graphs.manifest.embeddingSize),
                floatArrayOf(share.toFloat()),
                floatArrayOf(1f),
                floatArrayOf(strength.toFloat())
            )
            for (i in running.indices) running[i] += share * (photoMeans[i] - running[i])
            yield(gammas)
        }
    }
