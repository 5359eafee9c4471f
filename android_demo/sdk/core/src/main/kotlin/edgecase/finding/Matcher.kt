package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.members
import edgecase.heads.spaced
import edgecase.heads.toFloats
import edgecase.heads.unit

/** Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre. */
private const val NEAREST_SHARE = 0.75

private const val OFFSET = 0.13
private const val OF_STEP = 0.45
private const val OF_NEAREST_GAP = 0.25
private const val WIDEST_RADIUS = 0.53

/** Steps are taken among this few views, or a video's would be shorter than a new photo's. */
private const val STEP_VIEWS = 5
private const val LONE_GAP = 0.7

/** The closer look: how like each object's [views] a crop is, and how like it must be. */
internal class Matcher(views: Examples) {
    val counts = views.counts

    private val units = members(views.classes).map { own ->
        own.map { views.embeddings[it].unit() }
    }
    private val centres = units.map(::mean)
    private val directions = centres.map { it.toFloats().unit() }

    // An object whose views are close together, or that has a look-alike, is held tighter.
    private val radii = units.zip(Views.gaps(centres)) { own, gaps ->
        val nearest = gaps.minOrNull() ?: LONE_GAP
        val step = meanStep(own.spaced(STEP_VIEWS))
        minOf(OFFSET + OF_STEP * step + OF_NEAREST_GAP * nearest, WIDEST_RADIUS)
    }

    /** For each class. They are at most 1. */
    fun likenesses(embedding: FloatArray): DoubleArray {
        val query = embedding.unit()
        return DoubleArray(units.size) { k ->
            val central = directions[k] dot query
            central + NEAREST_SHARE * (units[k].maxOf { it dot query } - central)
        }
    }

    /** In units of the radius of class [k]. */
    fun distance(likeness: Double, k: Int): Double = maxOf(0.0, (1 - likeness) / radii[k])
}

/** The mean cosine distance from a view to the nearest other. A lone view's is 1. */
private fun meanStep(units: List<FloatArray>): Double {
    val nearest = units.indices.map { at ->
        (units.indices - at).maxOfOrNull { units[at] dot units[it] } ?: 0.0
    }
    return maxOf(0.0, 1 - nearest.average())
}
