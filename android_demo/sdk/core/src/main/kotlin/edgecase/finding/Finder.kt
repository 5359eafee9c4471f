package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.ignores

private const val MOST_LOOKS = 16

/** A heat's peak is the mean of this many of its hottest cells. */
private const val PEAK_CELLS = 3

// The peak that a look takes for a class of one, two, and more views, since few give lower peaks.
// Each look costs a forward, so a further one takes more.
private val FIRST_PEAKS = listOf(0.3, 0.4, 0.43)
private val FURTHER_PEAKS = listOf(0.32, 0.58, 0.69)

/** A box's edge is at this share of the hottest heat. */
private const val EDGE = 0.4
private const val COVERED = 0.4

/** Against a peak, in choosing whose a box is. */
private const val LIKENESS_WEIGHT = 4.0

// A close call gets a second look, at this share of its box's sides.
private const val CLOSE_CALL = 1.25
private const val CORE = 0.6

private class Look(val details: FloatArray, val likenesses: DoubleArray)

/** Looks at the whole frame once, then closer wherever an object's heat is high. */
internal class Finder(
    private val graphs: Graphs,
    private val labels: List<String>,
    classes: IntArray,
    private val knowledge: Knowledge,
    private val ignored: List<FloatArray>
) {
    private val size = graphs.cellSizes.frame
    private val crops = Examples(knowledge.details, classes)
    private val matcher = Matcher(Views.merged(crops, knowledge.views), knowledge.turned)

    /** Every taught thing in view, best first. */
    fun find(photo: Photo): List<Found> = candidates(frame(photo)).filter { it.distance <= 1 }

    /** [photo], decoded for the calls below. */
    fun frame(photo: Photo): Pixels = photo.decode(size)

    /** The best box of each label that one was taken for, at any distance, best first. */
    fun candidates(frame: Pixels): List<Found> =
        search(frame).sortedBy { it.distance }.distinctBy { it.label }

    /** How far what lies in [box] is from the thing called [label]. */
    fun distance(frame: Pixels, label: String, box: Box): Double =
        judged(frame, box, look(frame, box), labels.indexOf(label))

    private fun search(frame: Pixels): List<Found> {
        val pixels = frame.squashed(size)
        if (pixels.isBlank()) return emptyList()
        val cells = Cells(graphs, pixels)
        val heats = knowledge.detector.heats(cells)
        fun heat(k: Int, among: Set<Int>) = cells.heat { if (it in among) heats[k][it] else 0.0 }
        val (first, further) = listOf(FIRST_PEAKS, FURTHER_PEAKS).map { peaks ->
            DoubleArray(labels.size) { peaks[minOf(matcher.counts[it], peaks.size) - 1] }
        }
        val free = cells.units.indices.toMutableSet()
        val looks = ArrayList<Found>()
        while (looks.size < MOST_LOOKS) {
            val peaks = labels.indices.map { peak(heat(it, free)) }
            val hottest = labels.indices
                .filter { peaks[it] >= if (looks.isEmpty()) first[it] else further[it] }
                .maxByOrNull(peaks::get) ?: break
            val box = cells.boxAround(heat(hottest, free), EDGE)
            val inside = cells.coverage(box).run { indices.filter { this[it] > COVERED }.toSet() }
            val look = look(frame, box)
            val k = labels.indices.maxBy {
                peak(heat(it, inside)) + LIKENESS_WEIGHT * look.likenesses[it]
            }
            val distance = judged(frame, box, look, k)
            looks += Found(labels[k], distance, box)
            // A thing that was refused here may yet be elsewhere, beside its look-alike.
            if (distance <= 1) further[k] = Double.POSITIVE_INFINITY
            if (!free.removeAll(inside)) further[hottest] = Double.POSITIVE_INFINITY
        }
        return looks
    }

    private fun look(frame: Pixels, box: Box): Look {
        val details = graphs.details(frame.cropped(box, graphs.imageSize), knowledge.gammas)
        return Look(details, matcher.likenesses(details))
    }

    /** New surroundings can put a thing just out of reach, and its core shows less of them. */
    private fun judged(frame: Pixels, box: Box, look: Look, k: Int): Double {
        val distance = distance(look, k)
        if (distance <= 1 || distance > CLOSE_CALL) return distance
        return minOf(distance, distance(look(frame, box.scaled(CORE)), k))
    }

    /** An ignored thing is as far away as can be, so that a tracker lets go of it too. */
    private fun distance(look: Look, k: Int): Double {
        val isIgnored = crops.ignores(look.details, k, ignored)
        val likenesses = if (isIgnored) DoubleArray(labels.size) { -1.0 } else look.likenesses
        return matcher.distance(likenesses, k)
    }

    private fun peak(heat: DoubleArray) = heat.sortedArray().takeLast(PEAK_CELLS).average()
}
