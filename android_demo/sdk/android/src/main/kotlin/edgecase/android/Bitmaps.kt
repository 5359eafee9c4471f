package edgecase.android

import android.graphics.Bitmap
import edgecase.Frame
import edgecase.InvalidInput
import edgecase.Orientation
import edgecase.Pixels

/** A view of this bitmap, in any configuration and colour space. Keep it unrecycled meanwhile. */
@JvmOverloads
public fun Bitmap.asPhoto(orientation: Orientation = Orientation.UPRIGHT): Pixels {
    checkNotRecycled()
    if (config != Bitmap.Config.HARDWARE) return BitmapPixels(this, orientation)
    // The CPU cannot read a hardware bitmap's pixels.
    val copy = copy(Bitmap.Config.ARGB_8888, false)
        ?: throw InvalidInput("The hardware bitmap could not be copied. Decode it in software.")
    return BitmapPixels(copy, orientation)
}

/** For showing a library's photos. */
public fun Frame.toBitmap(): Bitmap =
    Bitmap.createBitmap(toArgb(), width, height, Bitmap.Config.ARGB_8888)

private class BitmapPixels(private val bitmap: Bitmap, orientation: Orientation) :
    Pixels(bitmap.width, bitmap.height, orientation) {
    // `getPixels` converts to sRGB, and undoes premultiplication.
    override fun read(x: Int, y: Int, vertical: Boolean, line: IntArray) {
        bitmap.checkNotRecycled()
        val (across, down) = if (vertical) 1 to line.size else line.size to 1
        bitmap.getPixels(line, 0, across, x, y, across, down)
    }
}

private fun Bitmap.checkNotRecycled() {
    if (isRecycled) throw InvalidInput("The bitmap was recycled before its pixels were read.")
}
