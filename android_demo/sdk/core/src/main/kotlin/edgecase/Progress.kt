package edgecase

/**
 * How long calls report progress, on the thread that made them.
 *
 * To cancel a call, throw from here or interrupt its thread, as `Future.cancel(true)` and the
 * suspending calls do. An interrupted call throws [InterruptedException] and changes nothing.
 */
public fun interface Progress {
    public fun report(stage: String, done: Int, total: Int)

    public companion object {
        @JvmField
        public val SILENT: Progress = Progress { _, _, _ -> }
    }
}

internal fun stopIfInterrupted() {
    if (Thread.interrupted()) throw InterruptedException()
}
