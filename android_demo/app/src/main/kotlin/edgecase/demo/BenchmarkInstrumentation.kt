package edgecase.demo

import android.app.Activity
import android.app.Instrumentation
import android.content.Intent
import android.os.Bundle
import edgecase.Bundle.Companion.DEFAULT_THREADS
import edgecase.EdgeCaseError
import edgecase.InvalidInput
import edgecase.Precision
import edgecase.benchmark.Benchmark
import java.io.File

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
            val foreground = Intent(targetContext, ForegroundActivity::class.java)
            startActivitySync(foreground.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))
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

    private fun requested() = Benchmark(
        folder = argument("bundle") { File(it) },
        engine = argument("engine") { name -> ENGINES.values.find { "${it.name}" == name } },
        precision = argument("precision") { name -> Precision.entries.find { "$it" == name } },
        photos = argument("photos") { list -> list.split(',').map { it.toIntOrNull() ?: 0 } },
        threads = argument("threads", "$DEFAULT_THREADS") { it.toIntOrNull() }
    )

    private fun <T : Any> argument(key: String, default: String? = null, parse: (String) -> T?): T {
        val text = arguments?.getString(key) ?: default
        return text?.let(parse) ?: throw InvalidInput("The benchmark's $key cannot be $text.")
    }
}
