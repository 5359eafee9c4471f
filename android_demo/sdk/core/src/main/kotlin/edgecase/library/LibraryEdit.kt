package edgecase

/**
 * The steps of one [Library.edit], which do what the library's calls of the same names do. Each
 * builds on the one before, and one that throws changes nothing.
 */
public class LibraryEdit internal constructor(
    before: Objects,
    private val store: LibraryStore,
    private val imageSize: Int
) {
    internal val reviews = ArrayList<Review>()

    private var draft: MutableMap<String, List<StoredPhoto>>? = before.toMutableMap()
    private val objects
        get() = draft ?: throw InvalidInput("This edit is over. Start another with `library.edit`.")

    public fun add(label: String, photos: Iterable<Photo>): Lesson = take(spelled(label), photos)

    public fun add(label: String, clip: Clip): Lesson = take(spelled(label), Intake.of(clip))

    public fun ignore(photos: Iterable<Photo>): Lesson = take(IGNORED, photos)

    public fun ignore(clip: Clip): Lesson = take(IGNORED, Intake.of(clip))

    public fun remove(label: String) {
        objects.remove(objects.labels.held(label))
    }

    public fun removePhoto(label: String, index: Int) {
        delete(objects.visible().labels.held(label), index)
    }

    @JvmOverloads
    public fun removeIgnored(index: Int? = null) {
        when {
            index == null -> objects.remove(IGNORED)
            IGNORED in objects.visible() -> delete(IGNORED, index)
            else -> throw InvalidInput("The library ignores nothing.")
        }
    }

    public fun rename(label: String, newLabel: String) {
        val name = objects.labels.held(label)
        if (Labels.find(objects.labels - name, newLabel) != null) {
            throw InvalidInput("The library already has an object called '$newLabel'.")
        }
        objects[newLabel] = checkNotNull(objects.remove(name))
    }

    /** The objects after [steps], and what those gave. No step may follow. */
    internal fun <T> after(steps: LibraryEdit.() -> T): Pair<Objects, T> = try {
        objects to steps()
    } finally {
        draft = null
    }

    /** [label] as the library has it, or as it is if there is room for another object. */
    private fun spelled(label: String): String = Labels.find(objects.labels, label) ?: label.also {
        Limits.enforce("The library", objects.labels.size + 1, "classes", Limits.CLASSES)
    }

    private fun allow(more: Int) {
        val total = objects.values.sumOf { it.size.toLong() } + more
        Limits.enforce("The library", total, "photos", Limits.PHOTOS)
    }

    private fun take(name: String, photos: Iterable<Photo>): Lesson {
        if (photos is Collection) allow(photos.size)
        return take(name, Intake.of(photos))
    }

    private fun take(name: String, intake: Intake): Lesson {
        val (added, faults) = intake.photos.mapIndexed { earlier, photo ->
            stopIfInterrupted()
            allow(earlier + 1)
            val frame = photo.reducedFrame()
            store.putPhoto(frame, photo.givenBox) to faultOf(frame, photo.givenBox, imageSize)
        }.unzip()
        checkNotEmpty(name.ifEmpty { "ignored" }, added)
        val held = objects[name].orEmpty()
        objects[name] = held + added
        val first = held.count { !it.setAside }
        return Lesson(intake.seen(added.size), added.size, first, faults.asAdvice())
            .also { lesson -> reviews += Review(lesson, name, added.map { it.file }, faults) }
    }

    private fun delete(name: String, index: Int) {
        val photos = objects.getValue(name)
        val shown = photos.indices.filterNot { photos[it].setAside }
        checkRange("The index of ${aPhotoOf(name)}", index, shown.indices)
        val others = photos.filterIndexed { i, _ -> i != shown[index] }
        if (shown.size == 1) objects.remove(name) else objects[name] = others
    }
}
