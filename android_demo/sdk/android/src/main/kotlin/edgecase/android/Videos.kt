package edgecase.android

import android.content.Context
import android.media.MediaMetadataRetriever
import android.media.MediaMetadataRetriever.METADATA_KEY_VIDEO_FRAME_COUNT
import android.net.Uri
import edgecase.Clip
import edgecase.InvalidInput
import edgecase.StorageError
import java.io.IOException

/**
 * The video at this `content:`, `file:` or `android.resource:` address. It is read when it is
 * needed, a frame at a time, and turned as a player shows it.
 */
public fun Uri.asClip(context: Context): Clip {
    val resolver = context.applicationContext.contentResolver
    return Clip { take ->
        val file = try {
            resolver.openAssetFileDescriptor(this, "r") ?: throw IOException("No provider gave it")
        } catch (error: Exception) {
            // A provider is another app's code, and its exceptions cross into ours.
            throw StorageError("Cannot read $this: $error.", error)
        }
        val video = MediaMetadataRetriever()
        try {
            val count = decoding {
                // An unknown length is negative, and means the rest of the file.
                val length = file.length.takeIf { it >= 0 } ?: (Long.MAX_VALUE - file.startOffset)
                video.setDataSource(file.fileDescriptor, file.startOffset, length)
                video.extractMetadata(METADATA_KEY_VIDEO_FRAME_COUNT)?.toInt()
            }
            repeat(count) { index ->
                val frame = decoding { video.getFrameAtIndex(index) }
                take(frame.asPhoto())
                frame.recycle()
            }
        } finally {
            video.release()
            file.close()
        }
    }
}

/** Android's decoder fails with a null, or with any unchecked exception. */
private fun <T : Any> Uri.decoding(step: () -> T?): T {
    val problem = "$this is damaged, or is not a video that Android reads."
    return try {
        step()
    } catch (error: RuntimeException) {
        throw InvalidInput(problem, error)
    } ?: throw InvalidInput(problem)
}
