package edgecase.heads

/** Whether [query] is nearer to one of the [ignored] than to any of these examples of class [k]. */
internal fun Examples.ignores(query: FloatArray, k: Int, ignored: List<FloatArray>): Boolean {
    fun nearest(rows: List<FloatArray>) = rows.maxOf { (it dot query) / it.length() }
    return ignored.isNotEmpty() && nearest(ignored) > nearest(members(k))
}
