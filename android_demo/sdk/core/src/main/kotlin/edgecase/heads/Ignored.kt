package edgecase.heads

/** An ignored photo wins up to this many times as far away, as fewer are shown. */
private const val REACH = 1.1

/** Whether [query] is about as near to one of the [ignored] as to any of class [k], or nearer. */
internal fun Examples.ignores(query: FloatArray, k: Int, ignored: List<FloatArray>): Boolean {
    if (ignored.isEmpty()) return false
    val direction = query.unit()
    fun distance(rows: List<FloatArray>) = 1 - rows.maxOf { (it dot direction) / it.length() }
    return distance(ignored) < REACH * distance(members(k))
}
