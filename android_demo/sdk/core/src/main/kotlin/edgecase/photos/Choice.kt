package edgecase

import edgecase.heads.spaced

internal const val MOST_KEPT = 20
private const val MOST_HELD = 32
private const val THUMBNAIL = 16

/** Frames are one view if the root mean square difference of their thumbnails is less. */
private const val SAME = 6.0

/** Of the sharpness that a quarter of the held frames reach. */
private const val SHARP_ENOUGH = 0.5

/**
 * Chooses a few sharp, different views from a clip of any length, without the network.
 *
 * The clip is cut into stretches of equal movement, and the sharpest frame of each is held. When
 * there are too many stretches, neighbours are joined, so memory does not grow with the clip.
 */
internal class Choice {
    /** A frame that may be kept, and its [number] in the clip. */
    class Candidate(val number: Int, val frame: Frame, val box: Box?) {
        val thumbnail = frame.squashed(THUMBNAIL)

        /** -1 if it is dark. */
        val sharpness = with(Quality(frame)) { if (isDark) -1.0 else sharpness }
    }

    var seen = 0
        private set

    private var held = mutableListOf<Candidate>()
    private var movedTo: Square? = null
    private var moves = 0
    private var stretch = 1

    /** Takes a copy of the clip's next frame. */
    fun offer(photo: Photo) {
        stopIfInterrupted()
        val new = Candidate(seen++, photo.reducedFrame(), photo.givenBox)
        if (movedTo?.isSameView(new.thumbnail) != true) {
            movedTo = new.thumbnail
            moves++
        }
        if (moves > MOST_HELD * stretch) {
            held = held.chunked(2) { pair -> pair.maxBy { it.sharpness } }.toMutableList()
            stretch *= 2
        }
        if (moves > held.size * stretch) {
            held += new
        } else if (new.sharpness > held.last().sharpness) {
            held[held.lastIndex] = new
        }
    }

    /** At least one of any frames offered, and at most [MOST_KEPT], in their order. */
    fun chosen(): List<Candidate> {
        val ranked = held.sortedByDescending { it.sharpness }
        val lit = ranked.filter { it.sharpness >= 0 }.ifEmpty { return ranked.take(1) }
        val kept = ArrayList<Candidate>()
        for (one in lit.filter { it.sharpness >= SHARP_ENOUGH * lit[lit.size / 4].sharpness }) {
            if (kept.none { it.thumbnail.isSameView(one.thumbnail) }) kept += one
        }
        return kept.sortedBy { it.number }.spaced(MOST_KEPT)
    }
}

private fun Square.isSameView(other: Square): Boolean =
    rgb.zip(other.rgb) { a, b -> (a.unsigned() - b.unsigned()).let { it * it } }.average() <
        SAME * SAME
