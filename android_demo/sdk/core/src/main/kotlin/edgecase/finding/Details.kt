package edgecase

import edgecase.heads.times
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import edgecase.heads.unit
import kotlin.math.sqrt

/** The farthest that two crops of one view lie apart. Details lie closer than embeddings do. */
internal const val ONE_VIEW = 0.065

private const val MAXIMA_WEIGHT = 1.5

/** Of a cosine. With more, another camera or light would make a thing a stranger. */
private const val COLORS_SHARE = 0.03

/** How many values the details of a crop have, if the bundle can find. */
internal val Manifest.detailsSize: Int?
    get() = cellSizes?.let { embeddingSize + it.maxima + COLOR_BINS }

/**
 * What finding compares a [crop] by, at length 1.
 *
 * An embedding is a mean over the crop, and says what kind of thing it shows. A logo or a button is
 * lost in that mean, but not in its channel's maximum, and such marks tell two of a kind apart. So
 * do its colours.
 */
internal fun Graphs.details(crop: Photo, gammas: FloatArray): FloatArray {
    val square = crop.atSize(imageSize)
    val (embedding, maxima) = run(GraphName.INFERENCE, square, gammas)
    val seen = embedding.unit() + maxima.rooted(MAXIMA_WEIGHT)
    return seen.rooted(sqrt(1 - COLORS_SHARE)) + square.histogram().rooted(sqrt(COLORS_SHARE))
}

/** At that [length]. Roots give the many faint channels their say against the few strong ones. */
private fun FloatArray.rooted(length: Double): FloatArray =
    (FloatArray(size) { sqrt(maxOf(this[it], 0f)) }.unit().toDoubles() * length).toFloats()
