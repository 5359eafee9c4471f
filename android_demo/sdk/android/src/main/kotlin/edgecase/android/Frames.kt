package edgecase.android

import android.graphics.ImageFormat
import android.graphics.PixelFormat
import android.graphics.Rect
import android.media.Image
import edgecase.ChannelOrder
import edgecase.InvalidInput
import edgecase.Orientation
import edgecase.PackedPixels
import edgecase.Pixels
import edgecase.Plane
import edgecase.YuvPixels
import java.nio.ByteBuffer

/**
 * This `YUV_420_888` or `RGBA_8888` camera frame. It is copied, so it can be closed at once.
 *
 * @param rotationDegrees the clockwise turn that makes the frame upright. With CameraX, that is
 *   `imageInfo.rotationDegrees`.
 * @param crop the part to take, before the turn. With CameraX, that is `cropRect`.
 */
@JvmOverloads
public fun Image.toPhoto(rotationDegrees: Int, crop: Rect? = null): Pixels {
    val orientation = Orientation.fromDegrees(rotationDegrees)
    return try {
        val whole = Rect(0, 0, width, height)
        val part = crop ?: whole
        if (part.isEmpty || part !in whole) {
            throw InvalidInput("The crop $part is not a part of a frame of $width x $height.")
        }
        val (across, down) = part.width() to part.height()
        when (format) {
            ImageFormat.YUV_420_888 -> {
                val (y, u, v) = planes.zip(listOf(1, 2, 2)) { plane, step ->
                    val samples = plane.copiedFrom(part.left / step, part.top / step)
                    Plane(samples, plane.rowStride, plane.pixelStride)
                }
                YuvPixels(y, u, v, across, down, orientation)
            }

            PixelFormat.RGBA_8888 -> with(planes.single()) {
                val samples = copiedFrom(part.left, part.top)
                PackedPixels(samples, across, down, ChannelOrder.RGBA, rowStride, orientation)
            }

            else -> throw InvalidInput(
                "A camera frame must be YUV_420_888 or RGBA_8888, not format $format."
            )
        }
    } catch (error: IllegalStateException) {
        throw InvalidInput("The camera frame was closed before it was read.", error)
    }
}

// A view would crash the process if it were read after the frame was closed.
private fun Image.Plane.copiedFrom(x: Int, y: Int): ByteBuffer {
    val source = buffer.duplicate()
    source.position(minOf(y * rowStride + x * pixelStride, source.limit()))
    return ByteBuffer.wrap(ByteArray(source.remaining()).also(source::get))
}
