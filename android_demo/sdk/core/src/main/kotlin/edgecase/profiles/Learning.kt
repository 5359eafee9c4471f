package edgecase

/** A [profile], the [context] that it was learned from, and the photos that it has [ignored]. */
internal class Learned(
    val context: Context,
    val profile: Profile,
    val ignored: List<Context.Key> = emptyList()
)

/** From a context to all that a profile holds, for [ModelBundle.adapt] and a library's edits. */
internal class Learner(
    bundle: ModelBundle,
    passes: Int? = null,
    private val head: HeadName = bundle.manifest.defaults.head,
    val strength: Double = bundle.manifest.defaults.strength,
    private val find: Boolean = bundle.canFind
) {
    val graphs = bundle.graphs
    val passes = passes?.also { checkRange("passes", it, 1..Limits.PASSES) }
    private val background = bundle.background

    init {
        checkRange("strength", strength, 0.0..1.0)
        if (find) graphs.checkCanFind()
    }

    /** As much of [photo] as learning needs, in memory of its own. */
    fun copy(photo: Photo): Photo =
        if (find) photo.reducedFrame().withBox(photo.givenBox) else photo.atSize(graphs.imageSize)

    /** The networks run only for what cannot be taken from [before], or from a [firstPass]. */
    fun learn(
        context: Context,
        progress: Progress,
        before: Learned? = null,
        firstPass: Pass? = null
    ): Profile {
        val earlier = before?.profile?.data?.takeIf { it.strength == strength }?.run {
            notes?.let { Earlier(before.context, gammas, classifier.examples.embeddings, it) }
        }
        val (embedded, notes) = adapt(context, earlier, progress, firstPass)
        val manifest = graphs.manifest
        val classifier = with(embedded) {
            Classifier.fit(context.labels, examples, blank, head, manifest.defaults, background)
        }
        val finding = if (find) learnToFind(context, before, progress) else null
        stopIfInterrupted()
        val data = ProfileData(
            manifest.model.identity,
            passes,
            strength,
            embedded.gammas,
            classifier,
            finding?.first,
            notes,
            finding?.second
        )
        return Profile(graphs, data)
    }

    private fun learnToFind(
        context: Context,
        before: Learned?,
        progress: Progress
    ): Pair<Knowledge, Notes> {
        var kept = emptyMap<Int, Mark>()
        var earlier: Earlier? = null
        before?.profile?.data?.knowledge?.let { old ->
            val marks = old.marks(before.context)
            kept = keptMarks(context, before.context, marks)
            earlier = before.profile.data.takeIf { it.strength == strength }?.cropNotes?.let {
                Earlier(before.context.crops(marks), old.gammas, old.details, it)
            }
        }
        val marks = markAll(graphs, context, background.cells, progress, kept)
        val closer = Progress { _, done, total -> progress.report("Looking closer", done, total) }
        val crops = context.crops(marks)
        val (embedded, notes) =
            Update(graphs, crops, strength, closer, PEERS, graphs::details).from(earlier)
        val oldTurned = before?.profile?.data?.knowledge?.turned.orEmpty()
        val unchanged = keptTurns(crops, embedded, earlier, oldTurned)
        val turned = turnAll(graphs, crops, embedded, progress, unchanged)
        return Knowledge.fit(marks, embedded, turned, background.cells) to notes
    }

    private fun adapt(
        context: Context,
        earlier: Earlier?,
        progress: Progress,
        firstPass: Pass?
    ): Pair<Embedded, Notes?> = when (passes) {
        null -> Update(graphs, context, strength, progress).from(earlier)
        else -> adaptInPasses(graphs, context, passes, strength, progress, firstPass) to null
    }
}
