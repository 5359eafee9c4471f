package edgecase

import edgecase.heads.Examples
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.members
import edgecase.heads.spaced
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import edgecase.heads.unit
import kotlin.math.pow

/** Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre. */
private const val NEAREST_SHARE = 0.75

private const val OF_STEP = 0.545
private const val OF_TURN = 0.15
private const val OF_RIVAL = 0.37

/** Steps are taken among this few views, or a video's would be shorter than a new photo's. */
private const val STEP_VIEWS = 5

/** A few views give a noisy step, so the rest of it is the mean of all classes that have one. */
private const val OWN_STEP = 0.35

/** Its share, beside the first's. One rival may be near by chance. */
private const val SECOND_RIVAL = 0.25

/** In spans. A lone view is taken to have this one. */
private const val LONGEST_STEP = 0.375

/** In spans. It keeps two taught twins from hiding each other. */
private const val NEAREST_RIVAL = 0.42

// In spans. Among few classes, it proves little that none of the others is near.
private const val FARTHEST_RIVAL = 0.6
private const val FARTHER_A_CLASS = 0.015
private const val MOST_CLASSES = 10

/** In spans too. Each turn is one more chance for a stranger to match. */
private const val LESS_IF_TURNED = 0.05

private const val LEAST_SPAN = 1e-6

/** The closer look: how like each object's [views] a crop is, and how like it must be. */
internal class Matcher(views: Examples, turned: List<FloatArray>) {
    val counts = views.counts

    private val turns = turned.chunked(TURNS)
    private val units = members(views.classes).map { own ->
        own.map { views.embeddings[it].unit() }
    }
    private val directions = units.map { mean(it).toFloats().unit() }

    /** How far apart the model puts unrelated things: a view, and its own values shuffled. */
    private val span = units.flatten().map { 1 - it.toDoubles().sum().pow(2) / it.size }.average()
        .coerceAtLeast(LEAST_SPAN)

    // An object is held tighter the less it changes from view to view, and as it is turned.
    private val radii = pooledSteps(units).mapIndexed { k, step ->
        val turn = 1 - turns[k].map { it dot directions[k] }.average()
        OF_STEP * minOf(step, LONGEST_STEP * span) + OF_TURN * maxOf(0.0, turn)
    }

    /** For each class. They are at most 1. */
    fun likenesses(details: FloatArray) = DoubleArray(units.size) { k ->
        val central = directions[k] dot details
        val upright = central + NEAREST_SHARE * (units[k].maxOf { it dot details } - central)
        maxOf(upright, turns[k].maxOf { it dot details } - LESS_IF_TURNED * span)
    }

    /**
     * In units of the radius of class [k], which shrinks as the crop resembles any other class.
     * What a crop shares with a rival is common to things of its kind, and proves less.
     */
    fun distance(likenesses: DoubleArray, k: Int): Double {
        val others = likenesses.filterIndexed { at, _ -> at != k }
        val rivals = others.sortedDescending().take(2).ifEmpty { listOf(-1.0) }
        val rival = (1 - rivals.first() - SECOND_RIVAL * (rivals.last() - rivals.first())) / span
        val farthest = FARTHEST_RIVAL + FARTHER_A_CLASS * minOf(likenesses.size, MOST_CLASSES)
        val slack = OF_RIVAL * span * rival.coerceIn(NEAREST_RIVAL, farthest)
        return maxOf(0.0, (1 - likenesses[k]) / (radii[k] + slack))
    }
}

private fun pooledSteps(classes: List<List<FloatArray>>): List<Double> {
    val steps = classes.map { if (it.size > 1) meanStep(it.spaced(STEP_VIEWS)) else null }
    val usual = steps.filterNotNull().average()
    return steps.map { own -> own?.let { usual + OWN_STEP * (it - usual) } ?: 1.0 }
}

/** The mean cosine distance from a view to the nearest other. */
private fun meanStep(units: List<FloatArray>): Double {
    val nearest = units.indices.map { at ->
        (units.indices - at).maxOf { units[at] dot units[it] }
    }
    return maxOf(0.0, 1 - nearest.average())
}
