package edgecase.android

import android.content.Context
import android.graphics.ColorSpace
import android.graphics.ImageDecoder
import android.net.Uri
import edgecase.InvalidInput
import edgecase.Limits
import edgecase.Photo
import edgecase.StorageError
import java.io.FileNotFoundException
import java.io.IOException

private const val LARGEST_JPEG_STEP = 8
private const val COMFORTABLE_PIXELS = 16_000_000L

/**
 * The image at this `content:`, `file:` or `android.resource:` address, in any format that Android
 * decodes. It is read when it is needed, turned by its EXIF orientation, and converted to sRGB.
 */
public fun Uri.asPhoto(context: Context): Photo {
    val source = ImageDecoder.createSource(context.applicationContext.contentResolver, this)
    return Photo { size ->
        try {
            ImageDecoder.decodeBitmap(source) { decoder, info, _ ->
                val (width, height) = info.size.width to info.size.height
                Limits.enforce(this, width.toLong() * height, "pixels", Limits.PIXELS)
                decoder.allocator = ImageDecoder.ALLOCATOR_SOFTWARE
                decoder.setTargetColorSpace(ColorSpace.get(ColorSpace.Named.SRGB))
                decoder.setTargetSampleSize(step(width, height, size, info.mimeType))
            }.asPhoto()
        } catch (error: FileNotFoundException) {
            throw StorageError("Cannot read $this: ${error.message}.", error)
        } catch (error: SecurityException) {
            throw StorageError("The app has no permission to read $this.", error)
        } catch (error: IOException) {
            throw InvalidInput("$this is damaged, or is not an image that Android reads.", error)
        }
    }
}

/**
 * By how much to reduce while decoding, leaving 1.5 times [size] for the antialiased resize. JPEG
 * reduces smoothly. Other formats may skip pixels, so they are reduced only to save memory.
 */
private fun step(width: Int, height: Int, size: Int, mimeType: String): Int {
    fun helps(step: Int) = when (mimeType) {
        "image/jpeg" -> step < LARGEST_JPEG_STEP
        else -> width.toLong() * height / step / step > COMFORTABLE_PIXELS
    }
    var step = 1
    while (helps(step) && minOf(width, height) / (2 * step) >= size * 3 / 2) step *= 2
    return step
}
