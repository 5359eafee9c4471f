package edgecase.demo

import android.app.Activity
import android.view.View
import android.widget.TextView
import java.util.concurrent.TimeUnit
import kotlin.test.assertTrue
import org.robolectric.Robolectric
import org.robolectric.shadows.ShadowLooper

inline fun <reified T : Activity> launch(): T =
    Robolectric.buildActivity(T::class.java).setup().get()

fun Activity.text(id: Int) = requireViewById<TextView>(id).text.toString()

/** Waits, as a user would, until the control is enabled. */
fun Activity.click(id: Int) {
    val view = requireViewById<View>(id)
    await { view.isEnabled }
    assertTrue(view.performClick())
}

/** Runs the main thread until a worker has made [condition] true. The bound only ends a hang. */
fun await(condition: () -> Boolean) {
    repeat(12_000) {
        val met = condition()
        ShadowLooper.idleMainLooper(10, TimeUnit.MILLISECONDS)
        if (met && condition()) return
        Thread.sleep(10)
    }
    error("The app hangs.")
}
