package edgecase.heads

/** Whether [query] is nearer to one of the [ignored] than to any of class [k]. */
internal fun Examples.ignores(query: FloatArray, k: Int, ignored: List<FloatArray>): Boolean {
    if (ignored.isEmpty()) return false
    fun nearest(rows: List<FloatArray>) = rows.maxOf { (it dot query) / it.length() }
    return nearest(ignored) > nearest(members(k))
}
