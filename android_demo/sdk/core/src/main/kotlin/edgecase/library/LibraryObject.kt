package edgecase

/** One of a library's objects. Two are equal if they have the same label and the same photos. */
public class LibraryObject internal constructor(
    public val label: String,
    private val photos: List<StoredPhoto>
) {
    public val photoCount: Int get() = photos.size

    override fun equals(other: Any?): Boolean =
        other is LibraryObject && label == other.label && photos == other.photos

    override fun hashCode(): Int = (label to photos).hashCode()

    override fun toString(): String = "LibraryObject(label=$label, photoCount=$photoCount)"
}
