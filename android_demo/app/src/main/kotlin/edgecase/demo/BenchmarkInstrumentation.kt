package edgecase.demo

import android.app.Activity
import android.app.Instrumentation
import android.content.Intent
import android.os.Bundle
import edgecase.EdgeCaseError
import edgecase.EngineUnavailable
import edgecase.InvalidInput
import edgecase.ModelBundle.Companion.DEFAULT_THREADS
import edgecase.Precision
import edgecase.benchmark.Benchmark
import edgecase.demo.benchmark.ForegroundActivity
import edgecase.demo.benchmark.runOnPhone
import java.io.File

private const val LAUNCH_MS = 15_000L

/**
 * What `edge-case bench --device android` starts with `am instrument`. That gives each run a new
 * process, works on a release build, and opens nothing to other apps.
 *
 * The arguments are `bundle`, `engine`, `precision`, `photos` and, optionally, `threads`. Each
 * status has `progress`. The result has `report`, or `error` and `message`. Values are one line.
 */
open class BenchmarkInstrumentation : Instrumentation() {
    private var arguments: Bundle? = null

    override fun onCreate(arguments: Bundle?) {
        this.arguments = arguments
        start()
    }

    override fun onStart() {
        val result = Bundle()
        try {
            val benchmark = requested()
            comeToFront()
            val report = benchmark.runOnPhone(targetContext) { _, done, total ->
                sendStatus(0, Bundle().apply { putString("progress", "$done/$total") })
            }
            result.putString("report", report.toJson())
        } catch (error: EdgeCaseError) {
            result.putString("error", error.javaClass.simpleName)
            result.putString("message", error.message.lines().joinToString(" "))
        }
        finish(Activity.RESULT_OK, result)
    }

    // `startActivitySync` would wait for ever where the system denies the launch, as Xiaomi's does.
    private fun comeToFront() {
        val monitor = addMonitor(ForegroundActivity::class.java.name, null, false)
        val foreground = Intent(targetContext, ForegroundActivity::class.java)
        targetContext.startActivity(foreground.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))
        waitForMonitorWithTimeout(monitor, LAUNCH_MS) ?: throw EngineUnavailable(
            "The system kept the app in the background, where it would be timed on slow cores. " +
                "In the app's permissions, let it open windows while running in the background."
        )
    }

    private fun requested() = Benchmark(
        folder = argument("bundle") { File(it) },
        engine = argument("engine") { name -> ENGINE.takeIf { "${it.name}" == name } },
        precision = argument("precision") { name -> Precision.entries.find { "$it" == name } },
        photos = argument("photos") { list -> list.split(',').map { it.toIntOrNull() ?: 0 } },
        threads = argument("threads", "$DEFAULT_THREADS") { it.toIntOrNull() }
    )

    private fun <T : Any> argument(key: String, default: String? = null, parse: (String) -> T?): T {
        val text = arguments?.getString(key) ?: default
        return text?.let(parse) ?: throw InvalidInput("The benchmark's $key cannot be $text.")
    }
}
