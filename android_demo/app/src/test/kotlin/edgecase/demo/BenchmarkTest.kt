package edgecase.demo

import android.app.Activity
import android.content.Context
import android.content.Intent
import android.os.Bundle
import android.os.PowerManager
import edgecase.demo.benchmark.BenchmarkActivity
import edgecase.demo.benchmark.ForegroundActivity
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertTrue
import kotlinx.coroutines.launch
import org.json.JSONObject
import org.junit.Rule
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf

@RunWith(RobolectricTestRunner::class)
class BenchmarkTest {
    private val app = RuntimeEnvironment.getApplication()

    @get:Rule
    val user = User()

    /** Takes the place of `am instrument`. */
    private inner class Driven(
        vararg changes: Pair<String, String>,
        val mayLaunch: Boolean = true
    ) : BenchmarkInstrumentation() {
        val steps = mutableListOf<String?>()
        lateinit var result: Bundle

        init {
            val usual = mapOf(
                "bundle" to Pictures.folder.resolve("bundle").path,
                "engine" to "onnx",
                "precision" to "fp32",
                "photos" to "2,10",
                "threads" to "1"
            )
            onCreate(Bundle().apply { (usual + changes).forEach(::putString) })
        }

        override fun start() = onStart()

        override fun getTargetContext(): Context = app

        override fun waitForMonitorWithTimeout(monitor: ActivityMonitor, timeOut: Long): Activity? {
            assertEquals(
                ForegroundActivity::class.java.name,
                shadowOf(app).nextStartedActivity.component?.className
            )
            return if (mayLaunch) ForegroundActivity() else null
        }

        override fun sendStatus(code: Int, status: Bundle) {
            steps += status.getString("progress")
        }

        override fun finish(code: Int, results: Bundle) {
            result = results
        }
    }

    private fun onlyRun(json: String?) = JSONObject(json!!).getJSONArray("runs").getJSONObject(0)

    @Test
    fun `the instrumentation answers as the host expects`() {
        val power = app.getSystemService(PowerManager::class.java)
        shadowOf(power).setCurrentThermalStatus(PowerManager.THERMAL_STATUS_SEVERE)
        val driven = Driven()
        val run = onlyRun(driven.result.getString("report")!!.lines().single())
        assertEquals(List(5) { "$it/4" }, driven.steps.toList())
        assertEquals("onnx" to 1, run.getString("engine") to run.getInt("threads"))
        assertEquals("severe", run.getJSONObject("thermal").getString("before"))
        assertTrue(run.getJSONObject("parity").getBoolean("passed"))
    }

    @Test
    fun `the instrumentation reports a refusal`() {
        for (change in listOf(
            "engine" to "executorch",
            "photos" to "ten",
            "bundle" to app.cacheDir.path
        )) {
            assertEquals("InvalidInput", Driven(change).result.getString("error"))
        }
    }

    @Test
    fun `a launch that the system denies is explained`() {
        assertContains(Driven(mayLaunch = false).result.getString("message")!!, "background")
    }

    @Test
    fun `the screen measures the app's bundle and shares the JSON`() {
        user.start<BenchmarkActivity>()
        user.press("Run")
        user.awaitText("The outputs match")
        user.screenshots("benchmark")
        user.press("Share JSON")
        val chooser = shadowOf(app).nextStartedActivity
        val shared = chooser.getParcelableExtra(Intent.EXTRA_INTENT, Intent::class.java)
        val run = onlyRun(shared?.getStringExtra(Intent.EXTRA_TEXT))
        assertEquals("onnx", run.getString("engine"))
        assertEquals(3, run.getJSONArray("adaptation").length())
    }
}
