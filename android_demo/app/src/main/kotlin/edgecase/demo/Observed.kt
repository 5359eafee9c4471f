package edgecase.demo

import android.content.Context

/** A value that any thread may change, and that the visible screen follows on the main thread. */
class Observed<T>(context: Context, initial: T) {
    private val mainThread = context.mainExecutor
    private val observers = HashMap<Any, (T) -> Unit>()

    @Volatile
    var value = initial
        private set

    @Synchronized
    fun update(change: T.() -> T) {
        val changed = value.change()
        if (changed == value) return
        value = changed
        mainThread.execute { observers.values.forEach { it(value) } }
    }

    fun observe(owner: Any, observer: (T) -> Unit) {
        observers[owner] = observer
        observer(value)
    }

    fun forget(owner: Any) {
        observers -= owner
    }
}
