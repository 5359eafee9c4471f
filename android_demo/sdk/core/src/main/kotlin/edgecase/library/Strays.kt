package edgecase

// Strays are photos in a library's folder that its index does not name. A restored backup leaves
// the later photos so, and then only the spare index knows their labels.

/** Those of the [strays] that this spare knows. */
internal fun LibraryIndex?.labelled(strays: Set<String>): Objects = this?.objects.orEmpty()
    .mapValues { (_, photos) -> photos.filter { it.file in strays } }
    .filterValues { it.isNotEmpty() }

/** Each label's photos here, and then its photos in [more]. */
internal fun Objects.joined(more: Objects): Objects {
    val merged = toMutableMap()
    for ((label, photos) in more.filterValues { it.isNotEmpty() }) {
        val held = merged.spelling(label)
        merged[held] = merged[held].orEmpty() + photos
    }
    return merged
}

/** The strays of a renamed object follow it, and those of a removed one lose their label. */
internal fun Objects.afterEdit(old: Objects, new: Objects): Objects {
    var kept: Objects = emptyMap()
    for ((label, photos) in this) {
        successor(old.spelling(label), old, new)?.let { kept = kept.joined(mapOf(it to photos)) }
    }
    return kept
}

private fun successor(label: String, old: Objects, new: Objects): String? {
    if (label !in old.labels || label in new) return label
    val files = old.getValue(label).map { it.file }.toSet()
    return Labels.inOrder(new.labels - old.keys)
        .find { added -> new.getValue(added).any { it.file in files } }
}

private fun Objects.spelling(label: String) =
    if (label == IGNORED) label else Labels.find(labels, label) ?: label
