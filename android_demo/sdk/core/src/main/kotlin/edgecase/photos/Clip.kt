package edgecase

/** A video. A library keeps a few sharp, different views of it. */
public fun interface Clip {
    /** Hands over the frames in order. [take] is done with each when it returns. */
    public fun forEachFrame(take: (Photo) -> Unit)
}
