package edgecase.demo

import androidx.activity.ComponentActivity
import androidx.lifecycle.Lifecycle
import androidx.lifecycle.lifecycleScope
import androidx.lifecycle.repeatOnLifecycle
import kotlinx.coroutines.launch

/** Starts [task] each time that the screen comes to the front, and cancels it when it leaves. */
fun ComponentActivity.whileInFront(task: suspend () -> Unit) {
    lifecycleScope.launch { repeatOnLifecycle(Lifecycle.State.RESUMED) { task() } }
}
