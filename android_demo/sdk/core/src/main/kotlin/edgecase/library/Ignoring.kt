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
    fun embedded(
        gammas: FloatArray,
        kept: List<FloatArray>?,
        shown: (Photo) -> Photo
    ): List<FloatArray> {
        val known = before?.ignored.orEmpty().zip(kept.orEmpty()).toMap(HashMap())
        val new = ignored.keys.zip(ignored.photos.map { it.second }).toMap() - known.keys
        for ((done, entry) in new.entries.withIndex()) {
            known[entry.key] = graphs.run(GraphName.INFERENCE, shown(entry.value), gammas).single()
            progress.report("Ignoring", done + 1, new.size)
        }
        return ignored.keys.map(known::getValue)
    }
    val (data, old) = profile.data to before?.profile?.data
    val photos =
        embedded(data.gammas, old?.ignored?.takeIf { old.gammas contentEquals data.gammas }) { it }
    val crops = data.knowledge?.gammas?.let { gammas ->
        val kept = old?.ignoredCrops?.takeIf { old.knowledge?.gammas contentEquals gammas }
        // Each is marked alone, since the ignored photos show many things.
        embedded(gammas, kept) {
            it.withBox(Marks(graphs, listOf(it), bundle.background.cells).of(0).box)
        }
    }
    val refusing = data.copy(ignored = photos, ignoredCrops = crops.orEmpty())
    return Learned(context, Profile(graphs, refusing), ignored.keys)
}
