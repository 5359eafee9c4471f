package edgecase.android

import android.content.Context
import android.net.Uri
import edgecase.Engine
import edgecase.EngineName
import edgecase.EngineUnavailable
import edgecase.Format
import edgecase.InvalidInput
import edgecase.Manifest
import edgecase.ModelBundle
import edgecase.PackedBundle
import edgecase.Precision
import edgecase.awaitLoad
import java.io.File

/** The bundle that `edge-case embed` put at [path] in an app's assets. */
public class AssetBundle @JvmOverloads constructor(
    context: Context,
    private val path: String = "edge-case"
) {
    private val assets = context.assets
    private val copies = context.noBackupFilesDir.resolve("edge-case-bundles")
        .resolve("assets-" + Uri.encode(path))

    init {
        if (!holds(Manifest.FILE_NAME)) {
            throw InvalidInput(
                "The app has no bundle in assets/$path. `edge-case embed` puts one there."
            )
        }
    }

    private val packed = PackedBundle("assets/$path") { assets.open("$path/$it") }

    /** Those of the manifest's formats whose files the app ships. */
    public val formats: List<Format> =
        packed.manifest.formats.filter { format -> format.files.all { holds(it.path) } }

    /** Loads the first of the [formats] for [engine]. */
    @JvmOverloads
    public fun load(
        engine: Engine,
        threads: Int = ModelBundle.DEFAULT_THREADS,
        precision: Precision? = null
    ): ModelBundle = packed.load(shipped(engine.name, precision), folder(), engine, threads)

    /** As [load], for a coroutine on any thread. */
    public suspend fun awaitLoad(
        engine: Engine,
        threads: Int = ModelBundle.DEFAULT_THREADS,
        precision: Precision? = null
    ): ModelBundle = ModelBundle.awaitLoad { load(engine, threads, precision) }

    /**
     * The folder of a copy of [format], out of backups. The copy is made once, made again if it is
     * damaged, and deleted when an update of the app brings another bundle.
     */
    public fun unpack(format: Format): File = folder().also { packed.unpack(format, it) }

    private fun folder(): File = copies.resolve(packed.manifest.checksum).also { folder ->
        copies.listFiles()?.filter { it != folder }?.forEach(File::deleteRecursively)
    }

    private fun shipped(engine: EngineName, precision: Precision?) =
        formats.find { it.engine == engine && (precision == null || it.precision == precision) }
            ?: throw EngineUnavailable(
                "assets/$path has no ${listOfNotNull(engine, precision).joinToString(" ")} " +
                    "model, only $formats. Run `edge-case embed` with --engine $engine."
            )

    private fun holds(file: String): Boolean {
        val full = "$path/$file"
        return full.substringAfterLast('/') in assets.list(full.substringBeforeLast('/')).orEmpty()
    }
}
