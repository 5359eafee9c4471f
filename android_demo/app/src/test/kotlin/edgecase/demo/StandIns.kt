package edgecase.demo

import android.graphics.Bitmap
import android.graphics.Rect
import android.media.MediaMetadataRetriever
import android.util.Rational
import androidx.camera.core.ImageAnalysis
import androidx.compose.foundation.Image
import androidx.compose.runtime.Composable
import androidx.compose.runtime.DisposableEffect
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableIntStateOf
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.asImageBitmap
import androidx.compose.ui.layout.ContentScale
import edgecase.demo.camera.Camera
import kotlin.math.roundToInt
import org.robolectric.annotation.Implementation
import org.robolectric.annotation.Implements
import org.robolectric.shadows.ShadowMediaMetadataRetriever

/** It sees [pictures] in turn. An upright phone sees a wide one turned, as sensors do. */
class StandInCamera : Camera {
    var pictures by mutableStateOf(listOf(Pictures.sample("ask/something else")))

    var isOn = true

    private var shown by mutableIntStateOf(0)
    private var bound: Pair<ImageAnalysis.Analyzer, Rational>? = null
    private val picture get() = pictures[shown % pictures.size]

    @Composable
    override fun View(
        analyzer: ImageAnalysis.Analyzer,
        shape: Rational,
        onState: (works: Boolean) -> Unit,
        modifier: Modifier
    ) {
        val upright = picture.turned(rotation(shape)).asImageBitmap()
        Image(upright, null, modifier, contentScale = ContentScale.Crop)
        DisposableEffect(analyzer, shape) {
            bound = analyzer to shape
            onDispose { bound = null }
        }
    }

    /** Hands the next frame to the app, if that shows the camera. */
    fun deliver() {
        val (analyzer, shape) = bound?.takeIf { isOn } ?: return
        shown++
        val rotation = rotation(shape)
        val aspect = if (rotation == 0) shape.toDouble() else 1 / shape.toDouble()
        val crop = Rect(0, 0, picture.width, picture.height).apply {
            val across = minOf(width(), (height() * aspect).roundToInt())
            inset((width() - across) / 2, (height() - (across / aspect).roundToInt()) / 2)
        }
        analyzer.analyze(CameraFrame.of(picture, crop, rotation).proxy)
    }

    private fun rotation(shape: Rational) =
        if (shape.toFloat() < 1 && picture.width > picture.height) 90 else 0
}

/** Robolectric decodes no video. To this decoder, each is the pictures of the white flower. */
@Implements(MediaMetadataRetriever::class)
class StandInDecoder : ShadowMediaMetadataRetriever() {
    private val frames = Pictures.samplesOf("white flower")

    @Implementation
    override fun extractMetadata(key: Int) = "${frames.size}"

    @Implementation
    fun getFrameAtIndex(index: Int): Bitmap = frames[index].copy(Bitmap.Config.ARGB_8888, false)
}
