package edgecase

/**
 * This, made to refuse the [ignored] photos. They have no say in the gammas, the head or the
 * detector. An embedding from [before] is kept for as long as its gammas.
 */
internal fun Learned.ignoring(
    ignored: Context,
    bundle: ModelBundle,
    before: Learned?,
    progress: Progress
): Learned {
    if (ignored.photos.isEmpty()) return this
    val graphs = bundle.graphs
    fun embedded(gammas: FloatArray, kept: List<FloatArray>?, embed: Embed): List<FloatArray> {
        val known = before?.ignored.orEmpty().zip(kept.orEmpty()).toMap(HashMap())
        val new = ignored.keys.zip(ignored.photos.map { it.second }).toMap() - known.keys
        for ((done, entry) in new.entries.withIndex()) {
            known[entry.key] = embed(entry.value, gammas)
            progress.report("Ignoring", done + 1, new.size)
        }
        return ignored.keys.map(known::getValue)
    }
    val (data, old) = profile.data to before?.profile?.data
    val keptPhotos = old?.ignored?.takeIf { old.gammas contentEquals data.gammas }
    val photos = embedded(data.gammas, keptPhotos, graphs::embedding)
    val crops = data.knowledge?.gammas?.let { gammas ->
        val kept = old?.ignoredCrops?.takeIf { old.knowledge?.gammas contentEquals gammas }
        // Each is marked alone, since the ignored photos show many things.
        embedded(gammas, kept) { photo, _ ->
            val box = Marks(graphs, listOf(photo), bundle.background.cells).of(0).box
            graphs.details(photo.withBox(box), gammas)
        }
    }
    val refusing = data.copy(ignored = photos, ignoredCrops = crops.orEmpty())
    return Learned(context, Profile(graphs, refusing), ignored.keys)
}
