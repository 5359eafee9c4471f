package edgecase

import edgecase.heads.mean
import edgecase.heads.shownPhotos
import edgecase.heads.toFloats
import edgecase.heads.unit

// A thing on a desk lies any way round, so each class is also learned from turned crops.

/** One, two and three quarter turns, anticlockwise. */
internal const val TURNS = 3

/** Only so many of a class are turned, since more gain nothing. */
private const val PHOTOS = 3

/** Each class's centre at each turn. Those in [kept] are not made again. */
internal fun turnAll(
    graphs: Graphs,
    crops: Context,
    embedded: Embedded,
    progress: Progress,
    kept: Map<Int, List<FloatArray>>
): List<FloatArray> {
    val chosen = crops.chosen(embedded.blank)
    var done = 0
    return chosen.flatMapIndexed { k, places ->
        kept[k] ?: run {
            var squares = places.map { crops.photos[it].second.atSize(graphs.imageSize) }
            List(TURNS) {
                squares = squares.map(Square::turned)
                val rows = squares.map { graphs.details(it, embedded.gammas) }
                mean(rows).toFloats().unit()
            }.also { progress.report("Turning", ++done, chosen.size - kept.size) }
        }
    }
}

/** By class of [crops], those of the [turned] centres of [earlier] that would be the same. */
internal fun keptTurns(
    crops: Context,
    embedded: Embedded,
    earlier: Earlier?,
    turned: List<FloatArray>
): Map<Int, List<FloatArray>> {
    if (earlier == null || !earlier.gammas.contentEquals(embedded.gammas)) return emptyMap()
    fun Context.causes(blank: List<Boolean>) = chosen(blank).map { keys.slice(it) }
    val known = earlier.context.causes(earlier.notes.blank).zip(turned.chunked(TURNS)).toMap()
    return crops.causes(embedded.blank)
        .mapIndexedNotNull { k, cause -> known[cause]?.let { k to it } }.toMap()
}

private fun Context.chosen(blank: List<Boolean>) =
    shownPhotos(classes, blank).map { it.take(PHOTOS) }
