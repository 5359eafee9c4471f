package edgecase

/**
 * An adaptation that is fed photos as they are taken. [ModelBundle.startAdaptation] makes one.
 *
 * With a number of passes, each photo gets its first at once, so that [finish] has one less to run.
 */
public class Adaptation internal constructor(private val learner: Learner) {
    private val graphs = learner.graphs
    private val firstPass = learner.passes?.let { Pass(graphs, learner.strength) }
    private val photos = HashMap<String, MutableList<Photo>>()

    /**
     * Takes in [photo]. If this throws, the photo is left out and nothing is lost.
     *
     * [Pixels] are copied at a small size, so their buffer is free on return. Any other photo is
     * read again by [finish].
     */
    @Synchronized
    public fun add(label: String, photo: Photo) {
        val held = Labels.find(photos.keys, label)
        if (held == null) Limits.enforce("The context", photos.size + 1, "classes", Limits.CLASSES)
        Limits.enforce("The context", photos.values.sumOf { it.size } + 1, "photos", Limits.PHOTOS)
        val kept = if (photo.withBox(null) is Pixels) learner.copy(photo) else photo
        val square = kept.atSize(graphs.imageSize)
        firstPass?.add(held ?: label, square)
        photos.getOrPut(held ?: label, ::ArrayList) += kept
    }

    /** Runs what is left and fits the head. More photos may follow, and another finish. */
    @Synchronized
    @JvmOverloads
    public fun finish(progress: Progress = Progress.SILENT): Profile =
        learner.learn(Context.gather(photos, learner::copy), progress, firstPass = firstPass)
}
