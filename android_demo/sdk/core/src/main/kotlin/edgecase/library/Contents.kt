package edgecase

/** A library's objects as a context, and the profile that goes with them. */
internal class Contents(private val bundle: ModelBundle, private val files: LibraryFiles) {
    /** The profile of [objects], which finds if the bundle can. Null if nothing is taught. */
    fun learn(objects: Objects, before: Learned?, progress: Progress): Learned? {
        val context = taught(objects)
        if (context.photos.isEmpty()) return null
        return Learned(context, Learner(bundle).learn(context, progress, before))
            .ignoring(ignored(objects), bundle, before, progress)
    }

    /** Null if it cannot be used. The photos are the source, so nothing is lost with it. */
    fun stored(index: LibraryIndex): Learned? {
        val name = index.profileFile ?: return null
        val profile = try {
            files.candidates(name).firstOrNull()?.let { bundle.loadProfile(it, files[name]) }
        } catch (error: EdgeCaseError) {
            if (error is UnsupportedVersion) throw error else null
        } ?: return null
        val (context, ignored) = taught(index.objects) to ignored(index.objects).keys
        val fits = context.labels == profile.labels &&
            context.classes contentEquals profile.data.classifier.examples.classes &&
            ignored.size == profile.data.ignored.size
        return if (fits) Learned(context, profile, ignored) else null
    }

    private fun taught(objects: Objects) = objects.visible().run { context(Labels.inOrder(labels)) }

    private fun ignored(objects: Objects) = objects.visible().context(listOf(IGNORED))

    private fun Objects.context(wanted: List<String>): Context {
        val ordered = roundRobin(wanted, this)
        val photos = ordered.map { (label, photo) ->
            label to Photo { files.photo(label, photo) }.withBox(photo.box?.toBox())
        }
        return Context(wanted, photos, ordered.map { it.second.file })
    }
}
