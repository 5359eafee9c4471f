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
        looks(frame).sortedBy { it.distance }.distinctBy { it.label }

    /** How far what lies in [box] is from the thing called [label]. It takes one forward. */
    fun distance(frame: Pixels, label: String, box: Box): Double =
        details(frame, box).let { distance(it, matcher.likenesses(it), labels.indexOf(label)) }

    private fun looks(frame: Pixels): List<Found> {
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
            val details = details(frame, box)
            val likenesses = matcher.likenesses(details)
            val k = labels.indices.maxBy {
                peak(heat(it, inside)) + LIKENESS_WEIGHT * likenesses[it]
            }
            val distance = distance(details, likenesses, k)
            looks += Found(labels[k], distance, box)
            // A thing that was refused here may yet be elsewhere, beside its look-alike.
            if (distance <= 1) further[k] = Double.POSITIVE_INFINITY
            if (!free.removeAll(inside)) further[hottest] = Double.POSITIVE_INFINITY
        }
        return looks
    }

    private fun details(frame: Pixels, box: Box): FloatArray =
        graphs.details(frame.cropped(box, graphs.imageSize), knowledge.gammas)

    /** An ignored thing is as far away as can be, so that a tracker lets go of it too. */
    private fun distance(details: FloatArray, likenesses: DoubleArray, k: Int): Double {
        val isIgnored = crops.ignores(details, k, ignored)
        return matcher.distance(if (isIgnored) DoubleArray(labels.size) { -1.0 } else likenesses, k)
    }

    private fun peak(heat: DoubleArray) = heat.sortedArray().takeLast(PEAK_CELLS).average()
}
