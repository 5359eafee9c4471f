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
    val unknown = (strays - spare?.files.orEmpty()).map { StoredPhoto(it) }
    val objects = index.objects.joined(spare.labelled(strays)).joined(mapOf(RECOVERED to unknown))
    return Survey(index, objects, isIndexLost = main == null)
}

/** Takes back the photos that are whole again. With [dropDamaged], sets aside all others. */
internal fun LibraryFiles.checked(objects: Objects, dropDamaged: Boolean = false): Objects =
    objects.mapValues { (_, photos) ->
        photos.map { if (dropDamaged || it.setAside) it.copy(setAside = !isWhole(it.file)) else it }
    }
