package edgecase

import java.io.File

/**
 * A person's objects on disk: add, remove and rename them, and recognise them.
 *
 * Gammas depend on the whole context, so every edit adapts again, from scratch: nothing of a
 * removed photo stays. An edit happens entirely or not at all, and the old profile answers other
 * threads until it is done.
 *
 * The constructor opens or creates the library, and adapts again if its profile is another
 * model's. A damaged photo is an error when it is next needed, unless `dropDamaged` removes it.
 */
public class Library @JvmOverloads constructor(
    folder: File,
    private val bundle: Bundle,
    dropDamaged: Boolean = false,
    progress: Progress = Progress.SILENT
) {
    private val store = LibraryStore(folder)

    /** The side that photos are kept at. A later, larger model then still has the detail. */
    public val photoSize: Int = maxOf(224, bundle.manifest.preprocessing.size)

    /** The current profile, or null while the library is empty. */
    @Volatile
    public var profile: Profile? = null
        private set

    /** The objects' names. */
    public val labels: List<String> get() = profile?.labels.orEmpty()

    init {
        store.locked { index ->
            val listed = index.byLabel()
            val objects = if (dropDamaged) whole(listed) else listed
            if (objects == listed) profile = index.profile?.let(::storedProfile)
            if (profile == null && listed.isNotEmpty()) commit(objects, progress)
        }
    }

    /** Which object [photo] shows. To an empty library, everything is unknown. */
    public fun predict(photo: Photo): Prediction {
        profile?.let { return it.predict(photo) }
        photo.decode(bundle.graphs.imageSize) // A bad photo is still an error.
        return Prediction(null, known = false, Double.POSITIVE_INFINITY, emptyMap())
    }

    /** An object's stored photos, in the order that they were added. It waits for an edit. */
    public fun photos(label: String): List<Square> = store.locked { index ->
        val objects = index.byLabel()
        objects.getValue(objects.held(label)).map { store.readPhoto(label, it) }
    }

    /** Teaches an object, or adds photos to one that exists. */
    @JvmOverloads
    public fun add(label: String, photos: List<Photo>, progress: Progress = Progress.SILENT) {
        edit(progress) { objects ->
            val name = Labels.find(objects.keys, label) ?: label
            checkNotEmpty(label, photos)
            Limits.enforce("The library", (objects.keys + name).size, "classes", Limits.CLASSES)
            val total = objects.values.sumOf { it.size.toLong() } + photos.size
            Limits.enforce("The library", total, "photos", Limits.PHOTOS)
            objects[name] = objects[name].orEmpty() + photos.map {
                stopIfInterrupted()
                store.putPhoto(it.reduced(photoSize))
            }
        }
    }

    /** Forgets an object, and deletes its photos. */
    @JvmOverloads
    public fun remove(label: String, progress: Progress = Progress.SILENT) {
        edit(progress) { objects -> objects.remove(objects.held(label)) }
    }

    /** Deletes `photos(label)[index]`. With an object's last photo, the object goes too. */
    @JvmOverloads
    public fun removePhoto(label: String, index: Int, progress: Progress = Progress.SILENT) {
        edit(progress) { objects ->
            val name = objects.held(label)
            val photos = objects.getValue(name).toMutableList()
            checkRange("The index of a photo of '$name'", index, photos.indices)
            photos.removeAt(index)
            if (photos.isEmpty()) objects.remove(name) else objects[name] = photos
        }
    }

    /** Gives an object a name that no other has. */
    @JvmOverloads
    public fun rename(label: String, newLabel: String, progress: Progress = Progress.SILENT) {
        edit(progress) { objects ->
            val photos = checkNotNull(objects.remove(objects.held(label)))
            if (Labels.find(objects.keys, newLabel) != null) {
                throw InvalidInput("The library already has an object called '$newLabel'.")
            }
            objects[newLabel] = photos
        }
    }

    private fun edit(progress: Progress, change: (MutableMap<String, List<String>>) -> Unit) {
        // Start from the index on disk, so that another process's edits are kept.
        store.locked { index -> commit(index.byLabel().toMutableMap().also(change), progress) }
    }

    private fun commit(objects: Objects, progress: Progress) {
        val context = objects.mapValues { (label, hashes) ->
            hashes.map { hash -> Photo { store.readPhoto(label, hash) } }
        }
        val adapted = if (context.isEmpty()) null else bundle.adapt(context, progress = progress)
        store.commit(objects, adapted?.toBytes())
        profile = adapted
    }

    /** Null if it cannot be used. The photos are the source, so nothing is lost with it. */
    private fun storedProfile(hash: String): Profile? = try {
        bundle.loadProfile(store.profileFile(hash))
    } catch (error: EdgeCaseError) {
        when (error) {
            is ModelMismatch, is DamagedFile, is StorageError -> null
            else -> throw error
        }
    }

    private fun whole(objects: Objects): Objects =
        objects.mapValues { it.value.filter(store::isWhole) }.filterValues { it.isNotEmpty() }

    private fun Objects.held(label: String): String = Labels.find(keys, label)
        ?: throw InvalidInput("The library has no object called '$label'.")
}
