package edgecase

import edgecase.heads.Examples
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.members
import edgecase.heads.spaced
import edgecase.heads.toFloats
import edgecase.heads.unit

/** Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre. */
private const val NEAREST_SHARE = 0.5

private const val OFFSET = 0.09
private const val OF_STEP = 0.38
private const val LONGEST_STEP = 0.7

/** Steps are taken among this few views, or a video's would be shorter than a new photo's. */
private const val STEP_VIEWS = 5

private const val OF_RIVAL = 0.39
private const val LEAST_RIVAL = 0.15

/** It keeps two taught twins from hiding each other. */
private const val MOST_RIVAL = 0.6
private const val ABSENT_RIVAL = 0.35

/** The closer look: how like each object's [views] a crop is, and how like it must be. */
internal class Matcher(views: Examples) {
    val counts = views.counts

    private val units = members(views.classes).map { own ->
        own.map { views.embeddings[it].unit() }
    }
    private val directions = units.map { mean(it).toFloats().unit() }

    // An object whose views are close together is held tighter.
    private val radii = units.map { own ->
        OFFSET + OF_STEP * minOf(meanStep(own.spaced(STEP_VIEWS)), LONGEST_STEP)
    }

    /** For each class. They are at most 1. */
    fun likenesses(embedding: FloatArray): DoubleArray {
        val query = embedding.unit()
        return DoubleArray(units.size) { k ->
            val central = directions[k] dot query
            central + NEAREST_SHARE * (units[k].maxOf { it dot query } - central)
        }
    }

    /**
     * In units of the radius of class [k], which shrinks as the crop resembles any other class.
     * What a crop shares with a rival is common to things of its kind, and proves less.
     */
    fun distance(likenesses: DoubleArray, k: Int): Double {
        val others = likenesses.filterIndexed { at, _ -> at != k }
        val rival = others.maxOrNull()?.coerceIn(LEAST_RIVAL, MOST_RIVAL) ?: ABSENT_RIVAL
        return maxOf(0.0, (1 - likenesses[k]) / (radii[k] + OF_RIVAL * (1 - rival)))
    }
}

/** The mean cosine distance from a view to the nearest other. A lone view's is 1. */
private fun meanStep(units: List<FloatArray>): Double {
    val nearest = units.indices.map { at ->
        (units.indices - at).maxOfOrNull { units[at] dot units[it] } ?: 0.0
    }
    return maxOf(0.0, 1 - nearest.average())
}
