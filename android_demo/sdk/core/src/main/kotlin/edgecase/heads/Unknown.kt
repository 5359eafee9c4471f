package edgecase.heads

import edgecase.UnknownSettings
import kotlin.math.sqrt

// A softmax is sure of itself even on something it has never seen, so this goes by distance. Each
// class gets a direction, which counts what sets it apart for more than what it shares with the
// other classes and with empty rooms. It also gets a radius, from how far its own views lie apart,
// how few they are, and how close the other classes lie. The constants are Python's.

/** No cosine distance is larger. */
internal const val FARTHEST = 2.0

private const val CONTRAST_SHARE = 0.45
private const val CONTRAST_VIEWS = 8
private const val CONTRAST_RIDGE = 0.075

/** A lone class is taken to lie this many of the model's spreads from another. */
private const val LONE_GAP = 1.7

/** Before any are seen, a class's photos are taken to lie this share as far apart as two classes. */
private const val SPREAD_OF_GAP = 0.63

// In views' worth of evidence: that guess, the whole context for one class, and any one class.
private const val PRIOR_WEIGHT = 1.5
private const val POOLED_WEIGHT = 6.0
private const val MOST_WEIGHT = 4
private const val WIDEST_SPREAD = 0.99

/** A class's views count in full once they lie this much farther apart than one view's reach. */
private const val FULLY_APART = 0.6

private const val OFFSET = 0.076
private const val OF_EXPECTED = 0.98
private const val OF_NEAREST_GAP = 0.135
private const val WIDEST_RADIUS = 0.635

// Many views pin the centre down, but bring a thing's odd sides no nearer to it.
private const val WIDER_A_VIEW = 0.01
private const val FEW_VIEWS = 5
private const val MOST_EXTRA_VIEWS = 10

/** Where each class ends. */
internal class Boundary(val directions: List<FloatArray>, val radii: FloatArray) {
    /** How far [query] is from class [k], in units of its radius. 1 or less is known. */
    fun distance(query: FloatArray, k: Int): Double =
        maxOf(0.0, (1 - (directions[k] dot query) / query.length()) / radii[k])

    companion object {
        /** From examples that each are a different view, and embeddings of what is no class. */
        fun fit(views: Examples, rooms: List<FloatArray>, settings: UnknownSettings): Boundary {
            val units = views.embeddings.map { it.unit() }
            val classes = members(views.classes).map(units::slice)
            val centres = classes.map(::mean)
            val directions = centres.zip(contrasts(classes, rooms)) { centre, contrast ->
                (contrast * CONTRAST_SHARE)
                    .apply { add(centre, (1 - CONTRAST_SHARE) / centre.length()) }
                    .toFloats()
            }
            return Boundary(directions, radii(centres, views.counts, settings))
        }
    }
}

/** By ridge regression, what gives 1 for a class's views and 0 for all else. */
private fun contrasts(classes: List<List<FloatArray>>, rooms: List<FloatArray>): List<DoubleArray> {
    val chosen = classes.map { it.spaced(CONTRAST_VIEWS) }
    val factor = chosen.flatMap { rows -> rows.map { it.toDoubles() * sqrt(1.0 / rows.size) } }
    val solve = Scatter(factor + rooms.map { it.toDoubles() }).solver(1 / CONTRAST_RIDGE)
    return chosen.map(::mean).map { centre ->
        solve(centre).let { it * (1 / maxOf(it dot centre, SHORTEST)) }
    }
}

/** A spread is the mean cosine distance between two views of one class. */
private fun radii(
    centres: List<DoubleArray>,
    counts: IntArray,
    settings: UnknownSettings
): FloatArray {
    val gaps = Views.gaps(centres).map { it.ifEmpty { listOf(LONE_GAP * settings.priorSpread) } }
    val own = centres.mapIndexed { k, centre ->
        maxOf(0.0, 1 - (centre dot centre)) * counts[k] / maxOf(counts[k] - 1, 1)
    }
    // Views that were all but merged say no more of how an object varies than copies do.
    val reach = maxOf(Views.reachAt(Views.meanGap(gaps)), 1e-12)
    val weights = own.mapIndexed { k, spread ->
        minOf(counts[k] - 1, MOST_WEIGHT) * ((spread / reach - 1) / FULLY_APART).coerceIn(0.0, 1.0)
    }
    val evidence = weights.zip(own) { weight, spread -> weight * spread }
    val prior = SPREAD_OF_GAP * Views.meanGap(gaps)
    val pooled = (PRIOR_WEIGHT * prior + evidence.sum()) / (PRIOR_WEIGHT + weights.sum())
    return FloatArray(centres.size) { k ->
        val spread = (POOLED_WEIGHT * pooled + evidence[k]) / (POOLED_WEIGHT + weights[k])
        // Where a new photo would lie from the class's centre.
        val expected = maxOf(0.0, 1 - (1 - minOf(spread, WIDEST_SPREAD)) / centres[k].length())
        val wanted = OFFSET + OF_EXPECTED * expected + OF_NEAREST_GAP * gaps[k].min()
        val extra = (counts[k] - FEW_VIEWS).coerceIn(0, MOST_EXTRA_VIEWS)
        minOf(wanted * (1 + WIDER_A_VIEW * extra), WIDEST_RADIUS).toFloat()
    }
}
