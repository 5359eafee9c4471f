package edgecase.demo

import android.content.Intent
import android.os.Bundle
import android.os.Process
import android.view.View
import android.widget.ArrayAdapter
import android.widget.Spinner
import android.widget.TextView
import androidx.activity.ComponentActivity

/** Runs the benchmark without a computer, and shares its JSON. */
class BenchmarkActivity : ComponentActivity() {
    private val benchmarker get() = app.benchmarker
    private val choice get() = requireViewById<Spinner>(R.id.format)

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        setContentView(R.layout.benchmark)
        requireViewById<View>(R.id.run).setOnClickListener {
            benchmarker.run(benchmarker.state.value.formats[choice.selectedItemPosition])
        }
        requireViewById<View>(R.id.share).setOnClickListener {
            val intent = Intent(Intent.ACTION_SEND)
                .setType("text/plain")
                .putExtra(Intent.EXTRA_TEXT, benchmarker.state.value.json)
            startActivity(Intent.createChooser(intent, null))
        }
        whileInFront { benchmarker.state.collect(::show) }
    }

    override fun onDestroy() {
        super.onDestroy()
        // The next run needs a new process. This also stops a run that is under way.
        if (isFinishing) Process.killProcess(Process.myPid())
    }

    private fun show(state: Benchmarker.State) = with(state) {
        if (choice.count != formats.size) {
            val row = android.R.layout.simple_spinner_dropdown_item
            choice.adapter = ArrayAdapter(this@BenchmarkActivity, row, formats)
        }
        choice.isEnabled = !started
        requireViewById<View>(R.id.run).isEnabled = formats.isNotEmpty() && !started
        requireViewById<View>(R.id.share).isEnabled = json.isNotEmpty()
        requireViewById<TextView>(R.id.status).say(status)
        requireViewById<TextView>(R.id.report).text = json
    }
}
