package edgecase

/** A picture that can be read when it is needed, once for each pass, and so need not be held. */
public fun interface Photo {
    /** The sRGB pixels, with enough detail for a resize to [size]. */
    public fun decode(size: Int): Pixels
}

/**
 * The upright centre square, no larger than [size], in memory of its own, or a [Region]'s crop. It
 * is all that `predict` needs of a camera frame whose buffer must be handed back.
 */
public fun Photo.reduced(size: Int): Square {
    checkRange("size", size, 1..Limits.LARGEST_SIZE)
    if (this is Region) return cropped(size)
    return decode(size).let { it.centreSquare(minOf(size, it.width, it.height)) }
}

/** What a graph sees: the upright centre square, or a [Region]'s crop, at exactly [size]. */
internal fun Photo.atSize(size: Int): Square =
    if (this is Region) cropped(size) else decode(size).centreSquare(size)
