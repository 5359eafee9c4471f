package edgecase

import java.util.Locale

/** The sizes past which input is refused. They are Python's, and well above real use. */
public object Limits {
    public const val PIXELS: Int = 250_000_000
    public const val PHOTOS: Int = 10_000
    public const val CLASSES: Int = 1_000
    public const val LABEL_BYTES: Int = 1_000
    public const val PASSES: Int = 100
    public const val THREADS: Int = 256
    public const val MANIFEST_BYTES: Int = 1 shl 20
    public const val INDEX_BYTES: Int = 16 shl 20
    public const val PROFILE_BYTES: Int = 256 shl 20
    public const val SMALLEST_SIZE: Int = 32
    public const val LARGEST_SIZE: Int = 1024

    /** Refuses a [subject] that has more than [limit] of [unit]. */
    public fun enforce(subject: Any, count: Number, unit: String, limit: Int) {
        if (count.toLong() > limit) {
            val message = "%s has %,d %s, over the limit of %,d."
            throw LimitExceeded(message.format(Locale.ROOT, subject, count.toLong(), unit, limit))
        }
    }
}

internal fun <T : Comparable<T>> checkRange(name: String, value: T, range: ClosedRange<T>) {
    if (value !in range) {
        throw InvalidInput(
            "$name must be from ${range.start} to ${range.endInclusive}, not $value."
        )
    }
}
