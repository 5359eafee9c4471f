package edgecase

/**
 * An adaptation that is fed photos as they are taken. [ModelBundle.startAdaptation] makes one.
 *
 * With a number of passes, each photo gets its first at once, so that [finish] has one less to run.
 */
public class Adaptation internal constructor(
    private val graphs: Graphs,
    private val background: Background,
    passes: Int?,
    private val head: HeadName,
    private val strength: Double
) {
    init {
        passes?.let { checkRange("passes", it, 1..Limits.PASSES) }
        checkRange("strength", strength, 0.0..1.0)
    }

    private val passes = graphs.manifest.defaults.passesFor(passes)
    private val firstPass = this.passes?.let { Pass(graphs, strength) }
    private val photos = HashMap<String, MutableList<Photo>>()

    /**
     * Takes in [photo]. If this throws, the photo is left out and nothing is lost.
     *
     * [Pixels] are copied at the model's size, so their buffer is free on return. Any other photo
     * is read again by [finish].
     */
    @Synchronized
    public fun add(label: String, photo: Photo) {
        val held = Labels.find(photos.keys, label)
        if (held == null) Limits.enforce("The context", photos.size + 1, "classes", Limits.CLASSES)
        Limits.enforce("The context", photos.values.sumOf { it.size } + 1, "photos", Limits.PHOTOS)
        val square = photo.atSize(graphs.imageSize)
        firstPass?.add(held ?: label, square)
        photos.getOrPut(held ?: label, ::ArrayList) += if (photo is Pixels) square else photo
    }

    /** Runs what is left and fits the head. More photos may follow, and another finish. */
    @Synchronized
    @JvmOverloads
    public fun finish(progress: Progress = Progress.SILENT): Profile =
        complete(Context(photos, graphs.imageSize), progress, firstPass)

    /** All the work on [context], but for a [first] pass that has been run. */
    internal fun complete(context: Context, progress: Progress, first: Pass? = null): Profile {
        val embedded = when (passes) {
            null -> adaptOnSample(graphs, context, strength, progress)
            else -> adaptInPasses(graphs, context, passes, strength, progress, first)
        }
        val manifest = graphs.manifest
        val classifier = with(embedded) {
            Classifier.fit(context.labels, examples, blank, head, manifest.defaults, background)
        }
        stopIfInterrupted()
        val identity = manifest.model.identity
        return Profile(graphs, ProfileData(identity, passes, strength, embedded.gammas, classifier))
    }
}
