package edgecase

import kotlin.math.abs

// In frames, while the camera is still.
private const val CHECK_EVERY = 2
private const val SEARCH_EVERY = 12

/** A thing that was found stays found up to this distance, so that it does not flicker. */
private const val HELD_WITHIN = 1.15
private const val MOST_MISSES = 2
private const val SAME_PLACE = 0.5
private const val NEW_SHARE = 0.5

// The camera has moved when a coarse picture differs this much from the last search's, of 255.
private const val COARSE = 8
private const val SAMPLES = 8
private const val MOVED = 8.0

/**
 * Finding for a live camera: steadier than frame by frame, and cheaper. Give it one camera's frames
 * in order.
 *
 * Most frames cost one forward at most, which checks that a thing is still in its box. The whole
 * frame is searched when that fails, when the camera has moved, and now and then for new things.
 */
public class Tracker private constructor(private val source: () -> Finder?) {
    /** Follows the things of a [profile]. */
    public constructor(profile: Profile) : this(profile::finder)

    /** Follows the things of a [library] as it is edited. */
    public constructor(library: Library) : this(library::finder)

    private class Track(val found: Found, val misses: Int = 0)

    private var finder: Finder? = null
    private var tracks = emptyList<Track>()
    private var searched = DoubleArray(0)
    private var age = 0

    /** Forgets what was in view, as when the camera is switched. */
    @Synchronized
    public fun reset() {
        tracks = emptyList()
    }

    /** The things in view in the next frame, best first. */
    @Synchronized
    public fun update(photo: Photo): List<Found> {
        val current = source()
        if (current !== finder) reset()
        finder = current
        if (current == null) return nothingIn(photo)
        val frame = current.frame(photo)
        val coarse = frame.coarse()
        age++
        if (!isUnchanged(current, frame, coarse)) {
            tracks = followed(current.candidates(frame))
            searched = coarse
            age = 0
        }
        return tracks.map { it.found }.sortedBy { it.distance }
    }

    private fun isUnchanged(finder: Finder, frame: Pixels, coarse: DoubleArray): Boolean {
        if (tracks.isEmpty() || tracks.any { it.misses > 0 } || age >= SEARCH_EVERY) return false
        if (coarse.zip(searched) { now, then -> abs(now - then) }.average() > MOVED) return false
        val turn = (age - 1) % maxOf(tracks.size, CHECK_EVERY)
        val due = tracks.getOrNull(turn)?.found ?: return true
        // Bare ground can be within the hold, so only a close call is given that slack here.
        return finder.distance(frame, due.label, due.box) <= maxOf(1.0, HELD_WITHIN * due.distance)
    }

    /** The tracks after a search. A new label must wait while an old one holds its place. */
    private fun followed(candidates: List<Found>): List<Track> {
        val byLabel = candidates.associateByTo(LinkedHashMap()) { it.label }
        val kept = tracks.mapNotNull { old ->
            val new = byLabel.remove(old.found.label)
            when {
                new != null && new.distance <= HELD_WITHIN -> Track(blended(old.found, new))
                old.misses < MOST_MISSES -> Track(old.found, old.misses + 1)
                else -> null
            }
        }
        val held = kept.filter { it.misses > 0 }.map { it.found.box }
        return kept + byLabel.values
            .filter { new -> new.distance <= 1 && held.all { new.box.overlap(it) < SAME_PLACE } }
            .map { Track(it) }
    }
}

private fun blended(old: Found, new: Found): Found {
    fun between(before: Double, now: Double) = before + NEW_SHARE * (now - before)
    val isNear = old.box.overlap(new.box) >= SAME_PLACE
    val box = if (isNear) old.box.edges.zip(new.box.edges, ::between).toBox() else new.box
    return Found(new.label, minOf(1.0, between(old.distance, new.distance)), box)
}

/** The mean green of each block of a coarse grid, from a few pixels of it. */
private fun Pixels.coarse(): DoubleArray {
    val side = COARSE * SAMPLES
    val means = DoubleArray(COARSE * COARSE)
    val pixel = IntArray(1)
    fun place(sample: Int, length: Int) = ((sample + 0.5) * length / side).toInt()
    for (y in 0 until side) {
        for (x in 0 until side) {
            val at = stored(Window(place(x, whole.width), place(y, whole.height), 1, 1))
            readOpaque(at.left, at.top, pixel)
            means[y / SAMPLES * COARSE + x / SAMPLES] +=
                pixel[0].green() / (1.0 * SAMPLES * SAMPLES)
        }
    }
    return means
}
