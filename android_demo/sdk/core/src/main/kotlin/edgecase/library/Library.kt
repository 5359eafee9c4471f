package edgecase

import edgecase.storage.Disk
import java.io.File
import kotlinx.coroutines.flow.StateFlow

/**
 * A person's objects on disk: add, remove and rename them, and recognise and find them.
 *
 * An edit costs what is new in it, and nothing of a removed photo stays. It happens entirely or not
 * at all, and the old profile answers until it is done. Any number of libraries, in any processes,
 * may share a folder, and see each other's edits.
 */
public class Library internal constructor(
    private val folder: File,
    private val bundle: ModelBundle,
    disk: Disk,
    dropDamaged: Boolean = false,
    recover: Boolean = false,
    progress: Progress = Progress.SILENT,
    photoFile: PhotoFile = PhotoFile()
) {
    /**
     * Opens or creates a library, and adapts again if its profile is of no use to [bundle].
     *
     * A damaged photo is an error when it is next needed, unless [dropDamaged] sets it aside until
     * it is whole again.
     */
    @JvmOverloads
    public constructor(
        folder: File,
        bundle: ModelBundle,
        dropDamaged: Boolean = false,
        progress: Progress = Progress.SILENT
    ) : this(folder, bundle, Disk(), dropDamaged, false, progress)

    /**
     * With [recover], it also takes back the photos that a lost, damaged or outdated index leaves
     * out. Those whose label is not known become the object `Recovered`.
     */
    public constructor(
        folder: File,
        bundle: ModelBundle,
        dropDamaged: Boolean = false,
        recover: Boolean,
        progress: Progress = Progress.SILENT
    ) : this(folder, bundle, Disk(), dropDamaged, recover, progress)

    private val state =
        LibraryState(LibraryFiles(folder, photoFile), bundle, disk, dropDamaged, recover, progress)

    /** A side for [reduced] that keeps the detail to recognise by. Finding needs [reducedFrame]. */
    public val photoSize: Int = maxOf(224, bundle.manifest.preprocessing.size)

    /** The current profile, or null while the library is empty. */
    public val profile: Profile? get() = state.learned?.profile

    /** The objects' names. */
    public val labels: List<String> get() = profile?.labels.orEmpty()

    /**
     * The objects, in the order of [labels]. Reading it never blocks. An edit by another library on
     * the folder shows once this one next predicts or edits.
     */
    public val objects: StateFlow<List<LibraryObject>> = state.objects

    /** What [find] and a [Tracker] run until the next edit. Null while the library is empty. */
    internal val finder: Finder?
        get() {
            bundle.graphs.checkCanFind()
            val current = profile ?: return null
            if (current.canFind) return current.finder
            throw DamagedFile(
                "$folder could not learn to find, as a photo is missing or damaged. Restore it, " +
                    "or open the library with dropDamaged = true to go on without it."
            )
        }

    /** Which object [photo] shows. To an empty library, everything is unknown. */
    public fun predict(photo: Photo): Prediction {
        profile?.let { return it.predict(photo) }
        photo.decode(bundle.graphs.imageSize) // A bad photo is still an error.
        return Prediction(null, known = false, Double.POSITIVE_INFINITY, emptyMap())
    }

    /** Every taught thing that is anywhere in [photo], best first, each with its box. */
    public fun find(photo: Photo): List<Found> = finder?.find(photo) ?: nothingIn(photo)

    /** An object's stored frames, in the order that they were added. */
    public fun photos(label: String): List<Frame> = state.reading { objects, files ->
        objects.visible().run { frames(this.labels.held(label), files) }
    }

    /** `photos(label)[index]`, without reading the others. */
    public fun photo(label: String, index: Int): Frame = state.reading { objects, files ->
        objects.visible().run { frame(this.labels.held(label), index, files) }
    }

    /** How many frames [ignored] has, without reading them. */
    public fun ignoredCount(): Int =
        state.reading { objects, _ -> objects.visible()[IGNORED].orEmpty().size }

    /** `ignored()[index]`, without reading the others. */
    public fun ignored(index: Int): Frame =
        state.reading { objects, files -> objects.visible().frame(IGNORED, index, files) }

    /** The stored frames of all that is ignored, in the order that they were added. */
    public fun ignored(): List<Frame> =
        state.reading { objects, files -> objects.visible().frames(IGNORED, files) }

    /**
     * Where the object is in each of `photos(label)`: as given, or else as learned. A library that
     * cannot find learns none.
     */
    public fun boxes(label: String): List<Box?> {
        val learned = state.learned
        val name = learned?.context?.labels.orEmpty().held(label)
        val given = checkNotNull(learned).context
        val marked = learned.profile.data.knowledge?.let { given.crops(it.marks(given)) } ?: given
        return marked.photos.filter { it.first == name }.map { it.second.givenBox }
    }

    /** Makes several edits as one: all or none, with one adaptation. It gives what [steps] gave. */
    @JvmOverloads
    public fun <T> edit(progress: Progress = Progress.SILENT, steps: LibraryEdit.() -> T): T =
        state.edit(progress, steps)

    /**
     * Teaches an object, or adds photos to one that exists. Each photo is copied before the next is
     * asked for, so an iterator may reuse its buffer. A collection's photos are all kept. Any other
     * iterable is taken for a [Clip] if it begins with more than 20 frames that are [Pixels].
     */
    @JvmOverloads
    public fun add(
        label: String,
        photos: Iterable<Photo>,
        progress: Progress = Progress.SILENT
    ): Lesson = edit(progress) { add(label, photos) }

    /** As the other [add], for frames as they come. */
    @JvmOverloads
    public fun add(
        label: String,
        photos: Sequence<Photo>,
        progress: Progress = Progress.SILENT
    ): Lesson = add(label, photos.asIterable(), progress)

    /** Teaches from at most 20 sharp, different frames of [clip]. */
    @JvmOverloads
    public fun add(label: String, clip: Clip, progress: Progress = Progress.SILENT): Lesson =
        edit(progress) { add(label, clip) }

    /** Refuses from now on what these [photos] show: "that is not one of mine". */
    @JvmOverloads
    public fun ignore(photos: Iterable<Photo>, progress: Progress = Progress.SILENT): Lesson =
        edit(progress) { ignore(photos) }

    /** Refuses from now on what [clip] shows. */
    @JvmOverloads
    public fun ignore(clip: Clip, progress: Progress = Progress.SILENT): Lesson =
        edit(progress) { ignore(clip) }

    /** Deletes `ignored()[index]` or, without an [index], all of them. */
    @JvmOverloads
    public fun removeIgnored(index: Int? = null, progress: Progress = Progress.SILENT) {
        edit(progress) { removeIgnored(index) }
    }

    /** Forgets an object, and deletes its photos. It needs no free space. */
    @JvmOverloads
    public fun remove(label: String, progress: Progress = Progress.SILENT) {
        edit(progress) { remove(label) }
    }

    /** Deletes `photos(label)[index]`. With an object's last photo, the object goes too. */
    @JvmOverloads
    public fun removePhoto(label: String, index: Int, progress: Progress = Progress.SILENT) {
        edit(progress) { removePhoto(label, index) }
    }

    /** Gives an object a name that no other has. */
    @JvmOverloads
    public fun rename(label: String, newLabel: String, progress: Progress = Progress.SILENT) {
        edit(progress) { rename(label, newLabel) }
    }
}

private fun Objects.frames(label: String, files: LibraryFiles): List<Frame> =
    this[label].orEmpty().indices.map { frame(label, it, files) }

private fun Objects.frame(label: String, index: Int, files: LibraryFiles): Frame {
    val photos = this[label] ?: throw InvalidInput("The library ignores nothing.")
    checkRange("The index of ${aPhotoOf(label)}", index, photos.indices)
    return with(files.photo(label, photos[index])) { resized(whole, width, height) }
}

/** What an empty library finds. A bad [photo] is still an error. */
internal fun nothingIn(photo: Photo): List<Found> = emptyList<Found>().also { photo.decode(1) }
