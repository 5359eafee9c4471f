package edgecase

import edgecase.heads.Examples
import edgecase.heads.members
import kotlin.math.abs

/** The gammas are checked against a new sample's once this share of the context has changed. */
private const val CHECK_AFTER = 0.15

/** They fit while they differ from those by at most this share of those gammas' distance from 1. */
private const val TOLERANCE = 0.25

/** Samples of other classes of one context differ by this much more, and neither fits better. */
private const val CHANCE = 0.4

/** It grows with the share of the [classes] that a sample leaves out. */
internal fun tolerance(classes: Int): Double =
    TOLERANCE + CHANCE * maxOf(0.0, 1 - SAMPLE_SIZE.toDouble() / classes)

/**
 * What an update needs of an adaptation, besides its gammas and embeddings.
 *
 * @property blank whether each photo shows nothing.
 * @property sampled whether each photo had a say in the gammas.
 * @property drift the share of the context that has changed since they were taken or checked.
 */
internal class Notes(val blank: List<Boolean>, val sampled: List<Boolean>, val drift: Double)

/** An adaptation to build on. Its photos are never read. */
internal class Earlier(
    val context: Context,
    val gammas: FloatArray,
    val embeddings: List<FloatArray>,
    val notes: Notes
) {
    val sources = context.names.filterIndexed { at, _ -> notes.sampled[at] }.toSet()
}

/**
 * Adapts on a [context] that is mostly an earlier one, at the cost of what is new.
 *
 * In a context of crops, the first [peers] photos of a class had a say in all of its boxes.
 */
internal class Update(
    private val graphs: Graphs,
    private val context: Context,
    private val strength: Double,
    private val progress: Progress,
    private val peers: Int = 0,
    private val embed: Embed = graphs::embedding
) {
    /** Builds on [earlier] if its gammas can stay, and otherwise adapts on a sample. */
    fun from(earlier: Earlier?): Pair<Embedded, Notes> {
        if (earlier != null && mayKeep(earlier)) {
            val drift = earlier.notes.drift +
                (context.shareNotIn(earlier.context) + earlier.context.shareNotIn(context))
            if (drift <= CHECK_AFTER) return extended(earlier, drift)
            if (stillFit(earlier.gammas)) return extended(earlier, 0.0)
        }
        val embedded = adaptOnSample(graphs, context, strength, progress, embed)
        val places = members(context.classes)
        val sample = chooseSample(context.classes)
            .flatMapTo(HashSet()) { places[context.classes[it]].take(peers) + it }
        return embedded to Notes(embedded.blank, context.photos.indices.map { it in sample }, 0.0)
    }

    /** A removed photo must leave no trace, and a small context is cheap to get exactly right. */
    private fun mayKeep(earlier: Earlier): Boolean {
        fun Context.tally() = keys.groupingBy { it }.eachCount()
        if (context.photos.size <= SAMPLE_SIZE) return context.tally() == earlier.context.tally()
        return context.names.toSet().containsAll(earlier.sources)
    }

    private fun stillFit(gammas: FloatArray): Boolean {
        val sample = chooseSample(context.classes).map { context.classes[it] to read(it) }
        val fresh = runningGammas(graphs, sample, strength)
            .onEachIndexed { before, _ -> progress.report("Checking", before + 1, sample.size) }
            .last()
        val change = fresh.indices.sumOf { abs(fresh[it].toDouble() - gammas[it]) }
        return change <= tolerance(context.labels.size) * fresh.sumOf { abs(it - 1.0) }
    }

    /** Embeds only the photos that are new, or have a new box. */
    private fun extended(earlier: Earlier, drift: Double): Pair<Embedded, Notes> {
        val known = earlier.context.keys.withIndex().associate { it.value to it.index }
        val total = context.keys.count { it !in known }
        var done = 0
        val (embeddings, blank) = context.keys.mapIndexed { at, key ->
            known[key]?.let { earlier.embeddings[it] to earlier.notes.blank[it] }
                ?: read(at).let { embed(it, earlier.gammas) to it.isBlank() }
                    .also { progress.report("Adapting", ++done, total) }
        }.unzip()
        val notes = Notes(blank, context.names.map { it in earlier.sources }, drift)
        return Embedded(earlier.gammas, Examples(embeddings, context.classes), blank) to notes
    }

    private fun read(at: Int) = context.photos[at].second.atSize(graphs.imageSize)
}

/** Each class has the same weight. */
private fun Context.shareNotIn(other: Context): Double {
    val held = other.names.toSet()
    return members(classes).map { own -> own.count { names[it] !in held }.toDouble() / own.size }
        .average()
}
