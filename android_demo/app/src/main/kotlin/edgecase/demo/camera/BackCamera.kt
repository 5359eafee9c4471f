package edgecase.demo.camera

import android.hardware.display.DisplayManager
import android.util.Rational
import androidx.camera.core.CameraSelector
import androidx.camera.core.ImageAnalysis
import androidx.camera.core.InitializationException
import androidx.camera.core.Preview
import androidx.camera.core.UseCaseGroup
import androidx.camera.core.ViewPort
import androidx.camera.lifecycle.ProcessCameraProvider
import androidx.camera.lifecycle.awaitInstance
import androidx.camera.view.PreviewView
import androidx.compose.runtime.Composable
import androidx.compose.runtime.DisposableEffect
import androidx.compose.runtime.LaunchedEffect
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableIntStateOf
import androidx.compose.runtime.remember
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.LocalContext
import androidx.compose.ui.platform.LocalView
import androidx.compose.ui.viewinterop.AndroidView
import androidx.lifecycle.asFlow
import androidx.lifecycle.compose.LocalLifecycleOwner
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asExecutor

object BackCamera : Camera {
    @Composable
    override fun View(
        analyzer: ImageAnalysis.Analyzer,
        shape: Rational,
        onState: (works: Boolean) -> Unit,
        modifier: Modifier
    ) {
        val context = LocalContext.current
        val owner = LocalLifecycleOwner.current
        val view = remember {
            PreviewView(context).apply {
                // A SurfaceView, which is the default, cannot be given round corners.
                implementationMode = PreviewView.ImplementationMode.COMPATIBLE
                keepScreenOn = true
            }
        }
        AndroidView({ view }, modifier)
        val rotation = displayRotation()
        LaunchedEffect(analyzer, shape, rotation) {
            val back = CameraSelector.DEFAULT_BACK_CAMERA
            val provider = try {
                ProcessCameraProvider.awaitInstance(context).takeIf { it.hasCamera(back) }
            } catch (_: InitializationException) {
                null
            } ?: return@LaunchedEffect onState(false)
            val preview = Preview.Builder().build().apply { surfaceProvider = view.surfaceProvider }
            val analysis = ImageAnalysis.Builder().setTargetRotation(rotation).build()
            analysis.setAnalyzer(Dispatchers.Default.asExecutor(), analyzer)
            val both = UseCaseGroup.Builder()
                .setViewPort(ViewPort.Builder(shape, rotation).build())
                .addUseCase(preview)
                .addUseCase(analysis)
                .build()
            try {
                provider.bindToLifecycle(owner, back, both).cameraInfo.cameraState.asFlow()
                    .collect { onState(it.error == null) }
            } finally {
                provider.unbind(preview, analysis)
            }
        }
    }
}

/** A half turn changes no configuration, so only the display can tell of it. */
@Composable
private fun displayRotation(): Int {
    val view = LocalView.current
    var rotation by remember { mutableIntStateOf(view.display.rotation) }
    DisposableEffect(view) {
        val displays = checkNotNull(view.context.getSystemService(DisplayManager::class.java))
        val listener = object : DisplayManager.DisplayListener {
            override fun onDisplayChanged(id: Int) {
                view.display?.let { rotation = it.rotation }
            }

            override fun onDisplayAdded(id: Int) = Unit

            override fun onDisplayRemoved(id: Int) = Unit
        }
        displays.registerDisplayListener(listener, null)
        onDispose { displays.unregisterDisplayListener(listener) }
    }
    return rotation
}
