package edgecase.demo.benchmark

import android.content.Context
import android.content.pm.ApplicationInfo
import android.os.Build
import android.os.PowerManager
import edgecase.Progress
import edgecase.benchmark.Benchmark
import edgecase.benchmark.Device
import edgecase.benchmark.Report

/** PowerManager's `THERMAL_STATUS_` constants, in the order of their values. */
private val THERMAL_STATES =
    listOf("none", "light", "moderate", "severe", "critical", "emergency", "shutdown")

/** Runs the benchmark with this phone's description and thermal state. */
fun Benchmark.runOnPhone(context: Context, progress: Progress): Report {
    // A debuggable build runs Kotlin more slowly, so its figures must say so.
    val debuggable = context.applicationInfo.flags and ApplicationInfo.FLAG_DEBUGGABLE != 0
    val device = Device(
        platform = "android",
        name = "${Build.MANUFACTURER} ${Build.MODEL}",
        os = "Android ${Build.VERSION.RELEASE}" + if (debuggable) ", debuggable app" else "",
        cpu = if (Build.VERSION.SDK_INT >= 31) Build.SOC_MODEL else Build.HARDWARE,
        cores = Runtime.getRuntime().availableProcessors()
    )
    val power = context.getSystemService(Context.POWER_SERVICE) as PowerManager
    val thermalState = { THERMAL_STATES.getOrElse(power.currentThermalStatus, Int::toString) }
    return run(device, thermalState, progress)
}
