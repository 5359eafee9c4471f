package edgecase.demo

import android.app.Application
import android.content.Context
import android.system.Os
import androidx.camera.lifecycle.ProcessCameraProvider
import androidx.camera.lifecycle.awaitInstance

/** Holds what outlives a screen. Each part is lazy, so a benchmark's process loads no library. */
class DemoApplication : Application() {
    val teacher by lazy { Teacher(this) }
    val benchmarker by lazy { Benchmarker(this) }

    /** Tests that supply their own frames replace it. */
    var cameraProvider = suspend { ProcessCameraProvider.awaitInstance(this) }

    override fun attachBaseContext(base: Context) {
        super.attachBaseContext(base)
        // Only this, before it loads, keeps ONNX Runtime 1.29 from storing a device identifier.
        Os.setenv("ORT_DISABLE_TELEMETRY", "1", true)
    }
}

val Context.app get() = applicationContext as DemoApplication
