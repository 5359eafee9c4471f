package edgecase.demo

import android.os.SystemClock
import androidx.activity.ComponentActivity
import androidx.annotation.OptIn
import androidx.camera.core.CameraSelector
import androidx.camera.core.CameraState
import androidx.camera.core.ExperimentalGetImage
import androidx.camera.core.ImageAnalysis
import androidx.camera.core.ImageProxy
import androidx.camera.core.InitializationException
import androidx.camera.core.Preview
import androidx.camera.view.PreviewView
import androidx.lifecycle.asFlow
import edgecase.Pixels
import edgecase.android.toPhoto
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asExecutor

/** Faster answers would warm the phone and help no one. */
private const val FRAME_INTERVAL_MS = 150

/**
 * Shows the back camera in [view] until it is cancelled, and hands a few upright frames a second to
 * [onFrame], off the main thread. It tells [onState] whether the camera works. The caller holds the
 * camera permission.
 */
suspend fun ComponentActivity.showCamera(
    view: PreviewView,
    onFrame: (Pixels) -> Unit,
    onState: (works: Boolean) -> Unit
) {
    val back = CameraSelector.DEFAULT_BACK_CAMERA
    val provider = try {
        app.cameraProvider().takeIf { it.hasCamera(back) }
    } catch (_: InitializationException) {
        null
    } ?: return onState(false)
    val preview = Preview.Builder().build().apply { surfaceProvider = view.surfaceProvider }
    val analysis = ImageAnalysis.Builder().build()
    val analyzer = Frames(onFrame) { view.display?.let { analysis.targetRotation = it.rotation } }
    analysis.setAnalyzer(Dispatchers.IO.limitedParallelism(1).asExecutor(), analyzer)
    try {
        provider.bindToLifecycle(this, back, preview, analysis).cameraInfo.cameraState.asFlow()
            .collect { state: CameraState -> onState(state.error == null) }
    } finally {
        provider.unbind(preview, analysis)
    }
}

/** It calls [followRotation] for each frame, since a half turn does not restart the activity. */
private class Frames(
    private val onFrame: (Pixels) -> Unit,
    private val followRotation: () -> Unit
) : ImageAnalysis.Analyzer {
    private var nextAt = 0L

    @OptIn(ExperimentalGetImage::class)
    override fun analyze(frame: ImageProxy) {
        val now = SystemClock.elapsedRealtime()
        val photo = frame.use {
            if (now < nextAt) null else it.image?.toPhoto(it.imageInfo.rotationDegrees)
        } ?: return
        nextAt = now + FRAME_INTERVAL_MS
        followRotation()
        onFrame(photo)
    }
}
