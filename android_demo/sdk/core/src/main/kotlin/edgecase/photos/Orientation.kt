package edgecase

/** What turns stored pixels upright, in the order of EXIF's values. Rotations are clockwise. */
public enum class Orientation(
    internal val swapsAxes: Boolean,
    internal val reversesX: Boolean,
    internal val reversesY: Boolean
) {
    UPRIGHT(false, false, false),
    FLIP_HORIZONTAL(false, true, false),
    ROTATE_180(false, true, true),
    FLIP_VERTICAL(false, false, true),
    TRANSPOSE(true, false, false),
    ROTATE_90(true, true, false),
    TRANSVERSE(true, true, true),
    ROTATE_270(true, false, true);

    public companion object {
        /** From the value of EXIF's orientation tag, 1 to 8. ExifInterface gives 0 for none. */
        @JvmStatic
        public fun fromExif(value: Int): Orientation = entries.getOrNull(value - 1)
            ?: UPRIGHT.takeIf { value == 0 }
            ?: throw InvalidInput("An EXIF orientation is from 1 to 8, not $value.")

        /** From the clockwise turn that makes a frame upright, as CameraX reports it. */
        @JvmStatic
        public fun fromDegrees(degrees: Int): Orientation = when (degrees.mod(360)) {
            0 -> UPRIGHT
            90 -> ROTATE_90
            180 -> ROTATE_180
            270 -> ROTATE_270
            else -> throw InvalidInput("A rotation is a multiple of 90 degrees, not $degrees.")
        }
    }
}
