package edgecase

import java.io.Closeable
import java.io.File

/**
 * An exported model, loaded on one engine. It makes and loads profiles.
 *
 * Calls block, so make them off the main thread, or use their suspending forms such as
 * [awaitAdapt]. Any threads may share a bundle, its profiles and its libraries.
 */
public class ModelBundle private constructor(
    public val manifest: Manifest,
    public val format: Format,
    public val threads: Int,
    internal val graphs: Graphs,
    internal val background: Background
) : Closeable {
    /** Whether it has the graph that finding needs. */
    public val canFind: Boolean get() = graphs.canFind

    /**
     * Learns each label's [photos], in the memory of one inference.
     *
     * The gammas come from a sample of the photos or, with [passes], from that many passes over all,
     * which converge on whole-batch CaSE. A [strength] of 0 is the frozen backbone.
     *
     * A collection's photos are read when they are needed. Those of any other iterable are copied
     * at a small size as they come, so it may reuse its buffer.
     */
    @JvmOverloads
    public fun adapt(
        photos: Map<String, Iterable<Photo>>,
        passes: Int? = null,
        head: HeadName = manifest.defaults.head,
        strength: Double = manifest.defaults.strength,
        progress: Progress = Progress.SILENT
    ): Profile = adapt(photos, passes, head, strength, false, progress)

    /** With [find], the profile can also [Profile.find], and takes about four times as long. */
    public fun adapt(
        photos: Map<String, Iterable<Photo>>,
        passes: Int? = null,
        head: HeadName = manifest.defaults.head,
        strength: Double = manifest.defaults.strength,
        find: Boolean,
        progress: Progress = Progress.SILENT
    ): Profile = with(Learner(this, manifest.defaults.passesFor(passes), head, strength, find)) {
        learn(Context.gather(photos, ::copy), progress)
    }

    /** As [adapt], for photos that are still being taken. */
    @JvmOverloads
    public fun startAdaptation(
        passes: Int? = null,
        head: HeadName = manifest.defaults.head,
        strength: Double = manifest.defaults.strength,
        find: Boolean = false
    ): Adaptation =
        Adaptation(Learner(this, manifest.defaults.passesFor(passes), head, strength, find))

    /** Reads a profile that this model made, on any engine or device. */
    public fun loadProfile(file: File): Profile = Profile(graphs, ProfileFile.read(file, manifest))

    /** Reads what [Profile.toBytes] gave. */
    public fun loadProfile(data: ByteArray): Profile = loadProfile(data, "The profile")

    internal fun loadProfile(data: ByteArray, source: Any): Profile =
        Profile(graphs, ProfileFile.decode(data, source, manifest))

    /** Waits for the photo that is running, and frees the engine. Others get [BundleClosed]. */
    override fun close(): Unit = graphs.close()

    override fun toString(): String =
        "ModelBundle(${manifest.model.backbone}, ${manifest.model.identity.take(12)}, $format)"

    public companion object {
        /** Half the cores, as in ExecuTorch: a phone's other half are usually its slow ones. */
        @JvmField
        public val DEFAULT_THREADS: Int = maxOf(1, Runtime.getRuntime().availableProcessors() / 2)

        /**
         * Checks the bundle in [folder], and loads its first format for [engine] whose files are
         * there. The engine gets a private copy, so the folder may then be changed or deleted.
         */
        @JvmStatic
        @JvmOverloads
        public fun load(
            folder: File,
            engine: Engine,
            threads: Int = DEFAULT_THREADS,
            precision: Precision? = null
        ): ModelBundle {
            checkRange("threads", threads, 1..Limits.THREADS)
            val manifest = Manifest.read(folder)
            val format = manifest.formatIn(folder, engine.name, precision)
            return withPrivateCopy(folder, format) {
                start(it, manifest, format, engine, threads, Background.read(folder, manifest))
            }
        }

        /** The files in [folder] must have been checked: a damaged one can crash a runtime. */
        internal fun start(
            folder: File,
            manifest: Manifest,
            format: Format,
            engine: Engine,
            threads: Int,
            background: Background
        ): ModelBundle {
            val session = engineErrors("load the $format model") {
                engine.start(folder, format, manifest.graphs, threads)
            }
            return ModelBundle(manifest, format, threads, Graphs(session, manifest), background)
        }
    }
}
