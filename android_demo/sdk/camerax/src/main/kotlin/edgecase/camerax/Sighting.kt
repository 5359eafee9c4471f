package edgecase.camerax

import edgecase.Found
import edgecase.Pixels

/**
 * What was [found] in a camera's [frame], best first.
 *
 * The frame is upright and cropped. So where the preview shares the analysis's `ViewPort`, a box is
 * in fractions of the preview, unless that is mirrored, as a front camera's is.
 */
public class Sighting internal constructor(public val frame: Pixels, public val found: List<Found>)
