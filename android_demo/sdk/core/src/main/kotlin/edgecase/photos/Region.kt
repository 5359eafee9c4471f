package edgecase

import kotlin.math.ceil

/** A [photo] in which the user marked the object with a [box]. It goes wherever a photo does. */
public class Region(public val photo: Photo, public val box: Box) : Photo {
    init {
        if (photo is Region) throw InvalidInput("A Region marks a photo, not another Region.")
    }

    override fun decode(size: Int): Pixels = photo.decode(size)

    internal fun cropped(size: Int): Square {
        val shortSide = ceil(size / maxOf(box.x1 - box.x0, box.y1 - box.y0)).toInt()
        return decode(minOf(shortSide, Limits.PIXELS)).cropped(box, size)
    }
}

/** Where the user marked the object, if they did. */
internal val Photo.givenBox: Box? get() = (this as? Region)?.box

/** This photo with [box] in place of any that it has. */
internal fun Photo.withBox(box: Box?): Photo {
    val picture = (this as? Region)?.photo ?: this
    return if (box == null) picture else Region(picture, box)
}
