package edgecase.demo

import android.content.Context
import edgecase.EdgeCaseError
import edgecase.Format
import edgecase.android.AssetBundle
import edgecase.benchmark.Benchmark
import kotlin.concurrent.thread

/** One benchmark of the app's own bundle. A second here would inherit its peak memory. */
class Benchmarker(private val context: Context) {
    data class State(
        val formats: List<Format> = emptyList(),
        val started: Boolean = false,
        val status: String = "",
        val json: String = ""
    )

    val state = Observed(context, State())

    private val assets by lazy { AssetBundle(context) }

    init {
        work { assets.runnableFormats().let { state.update { copy(formats = it) } } }
    }

    fun run(format: Format) {
        state.update { copy(started = true) }
        work {
            val engine = ENGINES.getValue(format.engine)
            val benchmark = Benchmark(assets.unpack(format), engine, precision = format.precision)
            val report = benchmark.runOnPhone(context) { _, done, total ->
                state.update { copy(status = context.getString(R.string.measuring, done, total)) }
            }
            val passed = report.runs.all { it.parity.passed }
            val verdict = if (passed) R.string.parity_passed else R.string.parity_failed
            val text = report.toJson(pretty = true)
            state.update { copy(status = context.getString(verdict), json = text) }
        }
    }

    private fun work(task: () -> Unit) {
        thread(name = "benchmark") {
            try {
                task()
            } catch (error: EdgeCaseError) {
                state.update { copy(status = error.message) }
            }
        }
    }
}
