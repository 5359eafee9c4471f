package edgecase

import edgecase.storage.Disk
import java.io.File
import kotlinx.coroutines.flow.StateFlow

/**
 * A person's objects on disk: add, remove and rename them, and recognise them.
 *
 * Gammas depend on the whole context, so every edit adapts again, from scratch: nothing of a
 * removed photo stays. An edit happens entirely or not at all, and the old profile answers until it
 * is done. Any number of libraries, in any processes, may share a folder, and see each other's edits.
 */
public class Library internal constructor(
    folder: File,
    private val bundle: ModelBundle,
    disk: Disk,
    dropDamaged: Boolean = false,
    recover: Boolean = false,
    progress: Progress = Progress.SILENT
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

    private val state = LibraryState(folder, bundle, disk, dropDamaged, recover, progress)

    /** The side that photos are kept at. A later, larger model then still has the detail. */
    public val photoSize: Int = maxOf(224, bundle.manifest.preprocessing.size)

    /** The current profile, or null while the library is empty. */
    public val profile: Profile? get() = state.profile

    /** The objects' names. */
    public val labels: List<String> get() = profile?.labels.orEmpty()

    /**
     * The objects, in the order of [labels]. Reading it never blocks. An edit by another library on
     * the folder shows once this one next predicts or edits.
     */
    public val objects: StateFlow<List<LibraryObject>> = state.objects

    /** Which object [photo] shows. To an empty library, everything is unknown. */
    public fun predict(photo: Photo): Prediction {
        profile?.let { return it.predict(photo) }
        photo.decode(bundle.graphs.imageSize) // A bad photo is still an error.
        return Prediction(null, known = false, Double.POSITIVE_INFINITY, emptyMap())
    }

    /** An object's stored photos, in the order that they were added. */
    public fun photos(label: String): List<Square> = state.reading { objects, files ->
        objects.visible().run { getValue(held(label)) }.map { files.photo(label, it) }
    }

    /**
     * Teaches an object, or adds photos to one that exists. Each photo is stored before the next is
     * asked for, so an iterator may reuse its buffer.
     */
    @JvmOverloads
    public fun add(label: String, photos: Iterable<Photo>, progress: Progress = Progress.SILENT) {
        state.edit(progress) { store ->
            val name = Labels.find(keys, label) ?: label
            Limits.enforce("The library", (keys + name).size, "classes", Limits.CLASSES)
            val before = values.sumOf { it.size.toLong() }
            fun allow(more: Int) =
                Limits.enforce("The library", before + more, "photos", Limits.PHOTOS)
            if (photos is Collection) allow(photos.size)
            val added = photos.mapIndexed { earlier, photo ->
                stopIfInterrupted()
                allow(earlier + 1)
                store.putPhoto(photo.reduced(photoSize))
            }
            checkNotEmpty(label, added)
            this[name] = this[name].orEmpty() + added
        }
    }

    /** As the other [add], for frames as they come. */
    @JvmOverloads
    public fun add(label: String, photos: Sequence<Photo>, progress: Progress = Progress.SILENT) {
        add(label, photos.asIterable(), progress)
    }

    /** Forgets an object, and deletes its photos. It needs no free space. */
    @JvmOverloads
    public fun remove(label: String, progress: Progress = Progress.SILENT) {
        state.edit(progress, isRemoval = true) { remove(held(label)) }
    }

    /** Deletes `photos(label)[index]`. With an object's last photo, the object goes too. */
    @JvmOverloads
    public fun removePhoto(label: String, index: Int, progress: Progress = Progress.SILENT) {
        state.edit(progress, isRemoval = true) {
            val name = visible().held(label)
            val photos = getValue(name)
            val shown = photos.indices.filterNot { photos[it].setAside }
            checkRange("The index of a photo of '$name'", index, shown.indices)
            val others = photos.filterIndexed { i, _ -> i != shown[index] }
            if (shown.size == 1) remove(name) else put(name, others)
        }
    }

    /** Gives an object a name that no other has. */
    @JvmOverloads
    public fun rename(label: String, newLabel: String, progress: Progress = Progress.SILENT) {
        state.edit(progress) {
            val photos = checkNotNull(remove(held(label)))
            if (Labels.find(keys, newLabel) != null) {
                throw InvalidInput("The library already has an object called '$newLabel'.")
            }
            this[newLabel] = photos
        }
    }

    private fun Objects.held(label: String): String = Labels.find(keys, label)
        ?: throw InvalidInput("The library has no object called '$label'.")
}
