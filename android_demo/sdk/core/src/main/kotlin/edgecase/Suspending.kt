package edgecase

import java.io.File
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.runInterruptible

// Each blocking call as a suspending one, which the main thread may make. Cancelling stops it after
// the photo that is running. An edit that has by then begun to commit is finished, never half done.

/** As [ModelBundle.load]. */
public suspend fun ModelBundle.Companion.awaitLoad(
    folder: File,
    engine: Engine,
    threads: Int = DEFAULT_THREADS,
    precision: Precision? = null
): ModelBundle = awaitLoad { load(folder, engine, threads, precision) }

/** Runs any blocking [load]. A bundle that comes too late for a cancelled caller is closed. */
public suspend fun ModelBundle.Companion.awaitLoad(load: () -> ModelBundle): ModelBundle {
    var loaded: ModelBundle? = null
    return try {
        cancellable { load().also { loaded = it } }
    } catch (error: CancellationException) {
        loaded?.close()
        throw error
    }
}

/** As [ModelBundle.adapt]. */
public suspend fun ModelBundle.awaitAdapt(
    photos: Map<String, Iterable<Photo>>,
    passes: Int? = null,
    head: HeadName = manifest.defaults.head,
    strength: Double = manifest.defaults.strength,
    find: Boolean = false,
    progress: Progress = Progress.SILENT
): Profile = cancellable { adapt(photos, passes, head, strength, find, progress) }

/** As [ModelBundle.loadProfile]. */
public suspend fun ModelBundle.awaitLoadProfile(file: File): Profile =
    cancellable { loadProfile(file) }

/** As the constructor of [Library]. */
public suspend fun ModelBundle.awaitLibrary(
    folder: File,
    dropDamaged: Boolean = false,
    recover: Boolean = false,
    progress: Progress = Progress.SILENT
): Library = cancellable { Library(folder, this, dropDamaged, recover, progress) }

/** As [Adaptation.add]. */
public suspend fun Adaptation.awaitAdd(label: String, photo: Photo): Unit =
    cancellable { add(label, photo) }

/** As [Adaptation.finish]. */
public suspend fun Adaptation.awaitFinish(progress: Progress = Progress.SILENT): Profile =
    cancellable { finish(progress) }

/** As [Profile.predict]. */
public suspend fun Profile.awaitPredict(photo: Photo): Prediction = cancellable { predict(photo) }

/** As [Profile.find]. */
public suspend fun Profile.awaitFind(photo: Photo): List<Found> = cancellable { find(photo) }

/** As [Tracker.update]. */
public suspend fun Tracker.awaitUpdate(photo: Photo): List<Found> = cancellable { update(photo) }

/** As [Profile.embed]. */
public suspend fun Profile.awaitEmbed(photo: Photo): FloatArray = cancellable { embed(photo) }

/** As [Profile.save]. */
public suspend fun Profile.awaitSave(file: File): Unit = cancellable { save(file) }

/** As [Library.predict]. */
public suspend fun Library.awaitPredict(photo: Photo): Prediction = cancellable { predict(photo) }

/** As [Library.find]. */
public suspend fun Library.awaitFind(photo: Photo): List<Found> = cancellable { find(photo) }

/** As [Library.boxes]. */
public suspend fun Library.awaitBoxes(label: String): List<Box?> = cancellable { boxes(label) }

/** As [Library.edit]. */
public suspend fun <T> Library.awaitEdit(
    progress: Progress = Progress.SILENT,
    steps: LibraryEdit.() -> T
): T = cancellable { edit(progress, steps) }

/** As [Library.photos]. */
public suspend fun Library.awaitPhotos(label: String): List<Frame> = cancellable { photos(label) }

/** As [Library.photo]. */
public suspend fun Library.awaitPhoto(label: String, index: Int): Frame =
    cancellable { photo(label, index) }

/** As [Library.add]. */
public suspend fun Library.awaitAdd(
    label: String,
    photos: Iterable<Photo>,
    progress: Progress = Progress.SILENT
): Lesson = cancellable { add(label, photos, progress) }

/** As [Library.add]. */
public suspend fun Library.awaitAdd(
    label: String,
    clip: Clip,
    progress: Progress = Progress.SILENT
): Lesson = cancellable { add(label, clip, progress) }

/** As [Library.ignore]. */
public suspend fun Library.awaitIgnore(
    photos: Iterable<Photo>,
    progress: Progress = Progress.SILENT
): Lesson = cancellable { ignore(photos, progress) }

/** As [Library.ignore]. */
public suspend fun Library.awaitIgnore(clip: Clip, progress: Progress = Progress.SILENT): Lesson =
    cancellable { ignore(clip, progress) }

/** As [Library.ignored]. */
public suspend fun Library.awaitIgnored(): List<Frame> = cancellable { ignored() }

/** As [Library.ignored]. */
public suspend fun Library.awaitIgnored(index: Int): Frame = cancellable { ignored(index) }

/** As [Library.ignoredCount]. */
public suspend fun Library.awaitIgnoredCount(): Int = cancellable { ignoredCount() }

/** As [Library.removeIgnored]. */
public suspend fun Library.awaitRemoveIgnored(
    index: Int? = null,
    progress: Progress = Progress.SILENT
): Unit = cancellable { removeIgnored(index, progress) }

/** As [Library.remove]. */
public suspend fun Library.awaitRemove(label: String, progress: Progress = Progress.SILENT): Unit =
    cancellable { remove(label, progress) }

/** As [Library.removePhoto]. */
public suspend fun Library.awaitRemovePhoto(
    label: String,
    index: Int,
    progress: Progress = Progress.SILENT
): Unit = cancellable { removePhoto(label, index, progress) }

/** As [Library.rename]. */
public suspend fun Library.awaitRename(
    label: String,
    newLabel: String,
    progress: Progress = Progress.SILENT
): Unit = cancellable { rename(label, newLabel, progress) }

// Not on `Default`, since the calls wait for the disk, for locks and for the engine's own threads.
private suspend fun <T> cancellable(call: () -> T): T = runInterruptible(Dispatchers.IO) {
    try {
        call()
    } catch (error: EdgeCaseError) {
        // An interrupt fails a channel's read, which is then no fault of the file's.
        stopIfInterrupted()
        throw error
    }
}
