package edgecase

/**
 * An adaptation that is fed photos as they are taken. Each gets its first pass at once, so that
 * [finish] has one pass less to run. [Bundle.startAdaptation] makes one.
 */
public class Adaptation internal constructor(
    private val graphs: Graphs,
    private val passes: Int,
    private val head: HeadName,
    private val strength: Double
) {
    init {
        checkRange("passes", passes, 1..Limits.PASSES)
        checkRange("strength", strength, 0.0..1.0)
    }

    private val firstPass = Pass(graphs, strength)
    private val photos = HashMap<String, MutableList<Photo>>()

    /**
     * Runs the first pass on [photo]. If this throws, the photo is left out and nothing is lost.
     *
     * [Pixels] are copied at the model's size, so their buffer is free on return. Any other photo
     * is read again for each later pass.
     */
    @Synchronized
    public fun add(label: String, photo: Photo) {
        val held = Labels.find(photos.keys, label)
        if (held == null) Limits.enforce("The context", photos.size + 1, "classes", Limits.CLASSES)
        Limits.enforce("The context", photos.values.sumOf { it.size } + 1, "photos", Limits.PHOTOS)
        val kept = if (photo is Pixels) photo.atSize(graphs.imageSize) else photo
        firstPass.add(held ?: label, kept)
        photos.getOrPut(held ?: label, ::ArrayList) += kept
    }

    /** Runs the other passes and fits the head. More photos may follow, and another finish. */
    @Synchronized
    @JvmOverloads
    public fun finish(progress: Progress = Progress.SILENT): Profile =
        complete(Context(photos, graphs.imageSize), firstPass, passes - 1, progress)

    /** All the passes over a context that is known from the start. */
    internal fun runAll(context: Context, progress: Progress): Profile =
        complete(context, null, passes, progress)

    private fun complete(context: Context, after: Pass?, left: Int, progress: Progress): Profile {
        var latest = after
        var done = 0
        repeat(left) {
            val pass = latest?.next() ?: Pass(graphs, strength)
            for ((label, photo) in context.photos) {
                pass.add(label, photo)
                progress.report("Adapting", ++done, left * context.photos.size)
            }
            latest = pass
        }
        return fit(context.labels, checkNotNull(latest))
    }

    private fun fit(labels: List<String>, pass: Pass): Profile {
        val manifest = graphs.manifest
        val classifier = Classifier.fit(labels, pass.examples(labels), head, manifest.defaults)
        stopIfInterrupted()
        val data = ProfileData(manifest.model.identity, passes, strength, pass.gammas, classifier)
        return Profile(graphs, data)
    }
}
