package edgecase

/**
 * Which photos a library keeps of what it is given: all photos, and a few views of each clip. Be
 * done with each of the [photos] before the next.
 */
internal class Intake private constructor(
    val photos: Sequence<Photo>,
    private val passedOver: Int
) {
    /** How many photos and frames were given, if [kept] were among the [photos]. */
    fun seen(kept: Int): Int = kept + passedOver

    companion object {
        fun of(clip: Clip): Intake {
            val choice = Choice().also { clip.forEachFrame(it::offer) }
            val chosen = choice.chosen().map { it.frame.withBox(it.box) }
            return Intake(chosen.asSequence(), choice.seen - chosen.size)
        }

        /** A stream is a clip if it begins with more frames than a clip keeps, all in memory. */
        fun of(given: Iterable<Photo>): Intake {
            if (given is Collection) return Intake(given.asSequence(), 0)
            val stream = given.iterator()
            val first = ArrayList<Photo>()
            val all = first.asSequence() + Sequence { stream }
            for (photo in stream) {
                stopIfInterrupted()
                if (photo.withBox(null) !is Pixels) {
                    first += photo
                    break
                }
                // A copy, since a camera may overwrite a frame with the next.
                first += photo.reducedFrame().withBox(photo.givenBox)
                if (first.size > MOST_KEPT) return of(Clip { all.forEach(it) })
            }
            return Intake(all, 0)
        }
    }
}
