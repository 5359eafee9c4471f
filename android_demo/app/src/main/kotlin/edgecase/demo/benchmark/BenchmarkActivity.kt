package edgecase.demo.benchmark

import android.content.Intent
import android.os.Bundle
import android.os.Process
import android.view.WindowManager
import androidx.activity.ComponentActivity
import edgecase.demo.app
import edgecase.demo.ui.setThemedContent

/** Runs the benchmark without a computer, and shares its JSON. */
class BenchmarkActivity : ComponentActivity() {
    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        window.addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON)
        setThemedContent { BenchmarkScreen(app.benchmarker, ::share, ::finish) }
    }

    override fun onDestroy() {
        super.onDestroy()
        // The next run needs a new process. This also stops a run that is under way.
        if (isFinishing) Process.killProcess(Process.myPid())
    }

    private fun share(json: String) {
        val intent =
            Intent(Intent.ACTION_SEND).setType("text/plain").putExtra(Intent.EXTRA_TEXT, json)
        startActivity(Intent.createChooser(intent, null))
    }
}
