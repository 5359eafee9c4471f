package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.members
import edgecase.heads.toFloats

/**
 * What a profile holds in order to find: for each photo, its mark and the details of its box.
 *
 * @property gammas adapted on the crops.
 * @property views which view each crop shows.
 * @property turned each class's centre at each turn.
 */
internal class Knowledge(
    val boxes: List<FloatArray>,
    val prototypes: List<FloatArray>,
    val surroundings: List<FloatArray>,
    val gammas: FloatArray,
    val details: List<FloatArray>,
    val views: IntArray,
    val turned: List<FloatArray>,
    val detector: Detector
) {
    /** The marks that this was fitted on. A user's box comes from [context], unrounded. */
    fun marks(context: Context): List<Mark> = context.photos.mapIndexed { at, (_, photo) ->
        val box = photo.givenBox ?: boxes[at].map(Float::toDouble).toBox()
        Mark(box, prototypes[at], surroundings[at])
    }

    companion object {
        /** [rooms] are the background's cells. */
        fun fit(
            marks: List<Mark>,
            crops: Embedded,
            turned: List<FloatArray>,
            rooms: List<FloatArray>
        ): Knowledge {
            val views = Views.group(crops.examples, crops.blank, ONE_VIEW)
            fun merged(cells: List<FloatArray>) =
                Views.merged(Examples(cells, crops.examples.classes), views)
            val prototypes = marks.map { it.prototype }
            val surroundings = marks.map { it.surroundings }
            return Knowledge(
                marks.map { it.box.edges.toDoubleArray().toFloats() },
                prototypes,
                surroundings,
                crops.gammas,
                crops.examples.embeddings,
                views,
                turned,
                Detector.fit(merged(prototypes), merged(surroundings), rooms)
            )
        }
    }
}

/** The mark of each photo, in the context's order. Those in [kept] are not made again. */
internal fun markAll(
    graphs: Graphs,
    context: Context,
    rooms: List<FloatArray>,
    progress: Progress,
    kept: Map<Int, Mark>
): List<Mark> {
    val marks = HashMap(kept)
    for (places in members(context.classes)) {
        val own = Marks(graphs, places.map { context.photos[it].second }, rooms)
        for ((index, at) in places.withIndex().filter { it.value !in kept }) {
            marks[at] = own.of(index)
            progress.report("Locating", marks.size - kept.size, context.photos.size - kept.size)
        }
    }
    return context.photos.indices.map(marks::getValue)
}

/** By position in [context], those of the [marks] of [earlier] that would come out the same. */
internal fun keptMarks(context: Context, earlier: Context, marks: List<Mark>): Map<Int, Mark> {
    val known = earlier.causes().zip(marks).toMap()
    return context.causes().mapIndexedNotNull { at, cause ->
        known[cause]?.let { at to it }
    }.toMap()
}

/** The same photos, each cut down to its mark's box. */
internal fun Context.crops(marks: List<Mark>) = Context(
    labels,
    photos.zip(marks) { (label, photo), mark -> label to photo.withBox(mark.box) },
    names
)

/** What decides each photo's mark: the photo, and its object's first ones. */
private fun Context.causes(): List<Pair<Context.Key, List<Context.Key>>> {
    val peers = members(classes).map { keys.slice(it.take(PEERS)) }
    return keys.mapIndexed { at, key -> key to peers[classes[at]] }
}
