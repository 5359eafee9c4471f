package edgecase.android

import android.graphics.ImageFormat
import android.graphics.PixelFormat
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
 */
public fun Image.toPhoto(rotationDegrees: Int): Pixels {
    val orientation = Orientation.fromDegrees(rotationDegrees)
    return try {
        when (format) {
            ImageFormat.YUV_420_888 -> {
                val (y, u, v) = planes.map { Plane(it.copied(), it.rowStride, it.pixelStride) }
                YuvPixels(y, u, v, width, height, orientation)
            }

            PixelFormat.RGBA_8888 -> with(planes.single()) {
                PackedPixels(copied(), width, height, ChannelOrder.RGBA, rowStride, orientation)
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
private fun Image.Plane.copied(): ByteBuffer {
    val source = buffer.duplicate().apply { rewind() }
    return ByteBuffer.wrap(ByteArray(source.remaining()).also(source::get))
}
