package edgecase.demo.objects

import android.graphics.Bitmap
import androidx.core.graphics.scale
import edgecase.Box
import edgecase.Frame
import edgecase.android.toBitmap

private const val SIDE = 320

/** A thumbnail is this many times as wide as its object. */
private const val ROOM = 1.5

/** A square of this frame about [box], or its middle. A `Region` would stretch a long object. */
fun Frame.thumbnail(box: Box?): Bitmap {
    val (x0, y0, x1, y1) = box ?: Box(0.0, 0.0, 1.0, 1.0)
    val longer = maxOf((x1 - x0) * width, (y1 - y0) * height)
    val side = (ROOM * longer).toInt().coerceIn(1, minOf(width, height))
    fun start(middle: Double, length: Int) =
        (middle * length - side / 2).toInt().coerceIn(0, length - side)
    val (left, top) = start((x0 + x1) / 2, width) to start((y0 + y1) / 2, height)
    return Bitmap.createBitmap(toBitmap(), left, top, side, side).scale(SIDE, SIDE)
}
