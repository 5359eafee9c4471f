package edgecase.demo

import android.app.Application
import android.content.Context
import android.system.Os
import edgecase.android.AssetBundle
import edgecase.demo.benchmark.Benchmarker
import edgecase.demo.camera.BackCamera
import edgecase.demo.camera.Camera

class DemoApplication : Application() {
    /** One for the benchmark's process, whatever becomes of its screen. */
    val benchmarker by lazy { Benchmarker(this) }

    // Tests replace these two.
    var camera: Camera = BackCamera
    var loadBundle = { AssetBundle(this).load(ENGINE) }

    override fun attachBaseContext(base: Context) {
        super.attachBaseContext(base)
        // Only this, before it loads, keeps ONNX Runtime 1.29 from storing a device identifier.
        Os.setenv("ORT_DISABLE_TELEMETRY", "1", true)
    }
}

val Context.app get() = applicationContext as DemoApplication
