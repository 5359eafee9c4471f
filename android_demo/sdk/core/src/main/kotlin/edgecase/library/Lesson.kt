package edgecase

/** What went wrong in teaching. */
public enum class AdviceCode {
    /** These photos are blank or too dark. */
    DARK,

    /** These photos are out of focus, or shaken. */
    BLURRED,

    /** These photos have too few pixels, or the object is too small in them. */
    TOO_SMALL,

    /** All of the object's photos show one view of it. */
    SAME_VIEW,

    /** The object's photos do not seem to show one thing. */
    NO_COMMON_OBJECT,

    /** These photos are unlike the object's others. */
    UNLIKE_OTHERS,

    /** The photos seem to show the object with this label. */
    ALREADY_TAUGHT,

    /** The object is easily confused with the one with this label. */
    CONFUSABLE
}

/**
 * One thing that the user could do better.
 *
 * @property photos counted among the lesson's kept photos, from 0. Empty if it concerns them all.
 * @property label the other object, if one is concerned.
 */
@ConsistentCopyVisibility
public data class Advice internal constructor(
    val code: AdviceCode,
    val photos: List<Int> = emptyList(),
    val label: String? = null
)

/**
 * What came of teaching, for an app to show or speak. Advice drops no photo.
 *
 * @property seen how many photos and frames were given.
 * @property kept how many were stored: every photo, and some frames of a clip.
 * @property first the index of the first of them in [Library.photos], or in [Library.ignored].
 */
public class Lesson internal constructor(
    public val seen: Int,
    public val kept: Int,
    public val first: Int,
    advice: List<Advice>
) {
    /** At most one of each code, in the codes' order. In an edit, it is complete at the end. */
    public var advice: List<Advice> = advice
        internal set

    override fun toString(): String = "Lesson(seen=$seen, kept=$kept, first=$first, advice=$advice)"
}
