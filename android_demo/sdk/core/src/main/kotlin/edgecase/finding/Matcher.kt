package edgecase

import edgecase.heads.Examples
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.members
import edgecase.heads.rooted
import edgecase.heads.spaced
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import edgecase.heads.unit
import kotlin.math.pow

/** Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre. */
private const val NEAREST_SHARE = 0.5

private const val OF_STEP = 0.35
private const val OF_RIVAL = 0.45

/** Steps are taken among this few views, or a video's would be shorter than a new photo's. */
private const val STEP_VIEWS = 5

// In spans. The nearest rival keeps two taught twins from hiding each other.
private const val OFFSET = 0.065
private const val LONGEST_STEP = 0.8
private const val NEAREST_RIVAL = 0.35

// In spans, up to 1. Among few classes, it proves little that none of the others is near.
private const val FARTHEST_RIVAL = 0.75
private const val FARTHER_A_CLASS = 0.025

/** In spans too. Each turn is one more chance for a stranger to match. */
private const val LESS_IF_TURNED = 0.05

private const val LEAST_SPAN = 1e-6

/** The closer look: how like each object's [views] a crop is, and how like it must be. */
internal class Matcher(views: Examples, turned: List<FloatArray>) {
    val counts = views.counts

    private val turns = turned.chunked(TURNS)
    private val units = members(views.classes).map { own ->
        own.map { views.embeddings[it].rooted() }
    }
    private val directions = units.map { mean(it).toFloats().unit() }

    /** How far apart the model puts unrelated things: a view, and its own values shuffled. */
    private val span = units.flatten().map { 1 - it.toDoubles().sum().pow(2) / it.size }.average()
        .coerceAtLeast(LEAST_SPAN)

    // An object whose views are close together is held tighter.
    private val radii = units.map { own ->
        OFFSET * span + OF_STEP * minOf(meanStep(own.spaced(STEP_VIEWS)), LONGEST_STEP * span)
    }

    /** For each class. They are at most 1. */
    fun likenesses(embedding: FloatArray): DoubleArray {
        val query = embedding.rooted()
        return DoubleArray(units.size) { k ->
            val central = directions[k] dot query
            val upright = central + NEAREST_SHARE * (units[k].maxOf { it dot query } - central)
            maxOf(upright, turns[k].maxOf { it dot query } - LESS_IF_TURNED * span)
        }
    }

    /**
     * In units of the radius of class [k], which shrinks as the crop resembles any other class.
     * What a crop shares with a rival is common to things of its kind, and proves less.
     */
    fun distance(likenesses: DoubleArray, k: Int): Double {
        val others = likenesses.filterIndexed { at, _ -> at != k }
        val rival = (1 - (others.maxOrNull() ?: -1.0)) / span
        val farthest = minOf(FARTHEST_RIVAL + FARTHER_A_CLASS * likenesses.size, 1.0)
        val slack = OF_RIVAL * span * rival.coerceIn(NEAREST_RIVAL, farthest)
        return maxOf(0.0, (1 - likenesses[k]) / (radii[k] + slack))
    }
}

/** The mean cosine distance from a view to the nearest other. A lone view's is 1. */
private fun meanStep(units: List<FloatArray>): Double {
    val nearest = units.indices.map { at ->
        (units.indices - at).maxOfOrNull { units[at] dot units[it] } ?: 0.0
    }
    return maxOf(0.0, 1 - nearest.average())
}
