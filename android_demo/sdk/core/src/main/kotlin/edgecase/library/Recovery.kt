package edgecase

private const val RECOVERED = "Recovered"

/** What opening a library starts from: an [index], and the [objects] that it is to hold. */
internal class Survey(
    val index: LibraryIndex,
    val objects: Objects = index.objects,
    val isIndexLost: Boolean = false
)

/** The best index that is left, and its objects with every whole photo that it does not name. */
internal fun LibraryFiles.recover(): Survey {
    val main = readable(INDEX)
    val spare = readable(SPARE)
    val index = main ?: spare ?: LibraryIndex.EMPTY
    // Without an index, nothing says that a pending photo was on its way out.
    val present = names() + if (main == null && spare == null) pendingNames() else emptyList()
    val strays = (present.toSortedSet() - index.files)
        .filterTo(LinkedHashSet()) { PHOTO_NAME.matches(it) && isWhole(it) }
    val labelled = spare?.objects.orEmpty().map { (label, photos) ->
        label to photos.filter { it.file in strays }
    }
    val objects = index.objects.toMutableMap()
    val unlabelled = (strays - spare?.files.orEmpty()).map { StoredPhoto(it) }
    for ((label, photos) in labelled + (RECOVERED to unlabelled)) {
        if (photos.isEmpty()) continue
        val held = if (label == IGNORED) label else Labels.find(objects.labels, label) ?: label
        objects[held] = objects[held].orEmpty() + photos
    }
    return Survey(index, objects, isIndexLost = main == null)
}

/** Takes back the photos that are whole again. With [dropDamaged], sets aside all others. */
internal fun LibraryFiles.checked(objects: Objects, dropDamaged: Boolean = false): Objects =
    objects.mapValues { (_, photos) ->
        photos.map { if (dropDamaged || it.setAside) it.copy(setAside = !isWhole(it.file)) else it }
    }

private fun LibraryFiles.readable(name: String): LibraryIndex? = try {
    index(name)
} catch (_: DamagedFile) {
    null
}
