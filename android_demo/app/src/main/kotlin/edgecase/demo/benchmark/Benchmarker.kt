package edgecase.demo.benchmark

import android.content.Context
import edgecase.EdgeCaseError
import edgecase.EngineUnavailable
import edgecase.Format
import edgecase.android.AssetBundle
import edgecase.benchmark.Benchmark
import edgecase.demo.ENGINE
import edgecase.demo.R
import kotlin.concurrent.thread
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.asStateFlow
import kotlinx.coroutines.flow.update

/** One benchmark of the app's own bundle. A second here would inherit its peak memory. */
class Benchmarker(private val context: Context) {
    data class State(
        val formats: List<Format> = emptyList(),
        val started: Boolean = false,
        val progress: Float? = null,
        val status: String = "",
        val json: String = ""
    )

    private val mutableState = MutableStateFlow(State())
    val state = mutableState.asStateFlow()

    private val assets by lazy { AssetBundle(context) }

    init {
        work {
            val formats = assets.formats.filter { it.engine == ENGINE.name }.ifEmpty {
                throw EngineUnavailable("The app's assets hold no ${ENGINE.name} model.")
            }
            update { copy(formats = formats) }
        }
    }

    fun run(format: Format) {
        update { copy(started = true) }
        work {
            val benchmark = Benchmark(assets.unpack(format), ENGINE, precision = format.precision)
            val report = benchmark.runOnPhone(context) { _, done, total ->
                val status = context.getString(R.string.measuring, done, total)
                update { copy(progress = done.toFloat() / total, status = status) }
            }
            val passed = report.runs.all { it.parity.passed }
            val verdict = if (passed) R.string.parity_passed else R.string.parity_failed
            val text = report.toJson(pretty = true)
            update { copy(progress = null, status = context.getString(verdict), json = text) }
        }
    }

    private fun update(change: State.() -> State) = mutableState.update(change)

    private fun work(task: () -> Unit) {
        thread(name = "benchmark") {
            try {
                task()
            } catch (error: EdgeCaseError) {
                update { copy(progress = null, status = error.message) }
            }
        }
    }
}
