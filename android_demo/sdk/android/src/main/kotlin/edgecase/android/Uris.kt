package edgecase.android

import android.content.ContentResolver
import android.content.Context
import android.graphics.Bitmap
import android.graphics.ColorSpace
import android.graphics.ImageDecoder
import android.graphics.ImageDecoder.DecodeException
import android.net.Uri
import edgecase.EdgeCaseError
import edgecase.InvalidInput
import edgecase.LimitExceeded
import edgecase.Limits
import edgecase.Photo
import edgecase.StorageError
import java.io.FileNotFoundException
import java.io.IOException
import java.nio.ByteBuffer

private const val JPEG = "image/jpeg"
private const val READ_AHEAD_BYTES = 16
private const val LARGEST_JPEG_STEP = 8
private const val COMFORTABLE_PIXELS = 16_000_000L

// Android 14 is the first to name these.
private val HDR = ColorSpace.Named.entries
    .filter { it.name == "BT2020_PQ" || it.name == "BT2020_HLG" }
    .map(ColorSpace::get)

/**
 * The image at this `content:`, `file:` or `android.resource:` address, in any format that Android
 * decodes. It is read when it is needed, turned by its EXIF orientation, and converted to sRGB.
 */
public fun Uri.asPhoto(context: Context): Photo {
    val resolver = context.applicationContext.contentResolver
    return Photo { size ->
        try {
            decode(resolver, size).asPhoto()
        } catch (error: FileNotFoundException) {
            throw StorageError("Cannot read $this: ${error.message}.", error)
        } catch (error: SecurityException) {
            throw StorageError("The app has no permission to read $this.", error)
        } catch (error: IOException) {
            throw InvalidInput("$this is damaged, or is not an image that Android reads.", error)
        } catch (_: OutOfMemoryError) {
            throw LimitExceeded("There is too little memory to decode $this.")
        } catch (error: EdgeCaseError) {
            throw error
        } catch (error: RuntimeException) {
            // A provider is another app's code, and its exceptions cross into ours.
            throw StorageError("The provider of $this could not give it: $error.", error)
        }
    }
}

private fun Uri.decode(resolver: ContentResolver, size: Int): Bitmap {
    var mimeType: String? = null
    fun decoded(source: ImageDecoder.Source) =
        ImageDecoder.decodeBitmap(source) { decoder, info, _ ->
            val (width, height) = info.size.width to info.size.height
            Limits.enforce(this, width.toLong() * height, "pixels", Limits.PIXELS)
            if (info.colorSpace in HDR) {
                throw InvalidInput("$this is an HDR photo (PQ or HLG). Save it in standard range.")
            }
            mimeType = info.mimeType
            decoder.allocator = ImageDecoder.ALLOCATOR_SOFTWARE
            decoder.setTargetColorSpace(ColorSpace.get(ColorSpace.Named.SRGB))
            decoder.setTargetSampleSize(step(width, height, size, info.mimeType))
        }
    return try {
        decoded(ImageDecoder.createSource(resolver, this))
    } catch (error: DecodeException) {
        if (error.error != DecodeException.SOURCE_INCOMPLETE || mimeType != JPEG) throw error
        // Android 15's decoder reads ahead, and so needs something after a JPEG's last pixel. If
        // only the end marker is missing, it makes no difference what that is.
        val data = resolver.openInputStream(this)?.use { it.readBytes() } ?: throw error
        val (one, other) = listOf<Byte>(0x00, 0x55).map { filler ->
            val padded = data + ByteArray(READ_AHEAD_BYTES) { filler }
            decoded(ImageDecoder.createSource(ByteBuffer.wrap(padded)))
        }
        if (one.sameAs(other)) one else throw error
    }
}

/**
 * By how much to reduce while decoding, leaving 1.5 times [size] for the antialiased resize. JPEG
 * reduces smoothly. Other formats may skip pixels, so they are reduced only to save memory.
 */
private fun step(width: Int, height: Int, size: Int, mimeType: String): Int {
    fun helps(step: Int) = when (mimeType) {
        JPEG -> step < LARGEST_JPEG_STEP
        else -> width.toLong() * height / step / step > COMFORTABLE_PIXELS
    }
    var step = 1
    while (helps(step) && minOf(width, height) / (2 * step) >= size * 3 / 2) step *= 2
    return step
}
