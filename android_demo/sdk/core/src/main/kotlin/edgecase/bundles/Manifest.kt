package edgecase

import edgecase.storage.Schema
import edgecase.storage.Sealed
import edgecase.storage.requireSha256
import java.io.File
import kotlinx.serialization.Serializable

/** A bundle's `manifest.json`. `docs/formats.md` describes it. */
@Serializable
@ConsistentCopyVisibility
public data class Manifest internal constructor(
    override val checksum: String,
    val format: String,
    override val formatVersion: Int,
    val model: ModelInfo,
    val preprocessing: Preprocessing,
    @Serializable(KnownGraphs::class) val graphs: Map<GraphName, Signature>,
    val defaults: Defaults,
    @Serializable(KnownFormats::class) val formats: List<Format>,
    val reference: BundleFile,
    val background: BundleFile? = null
) : Sealed {
    init {
        require(GraphName.CONTEXT in graphs && GraphName.INFERENCE in graphs) {
            "a graph is missing"
        }
        require(formats.all { it.entries.keys == graphs.keys }) {
            "a graph has no entry, or an entry has no graph"
        }
        for ((graph, signature) in graphs) {
            val unknown = signature.inputs.map { it.name } - graph.inputs.toSet()
            require(unknown.isEmpty()) { "the $graph graph has the unknown inputs $unknown" }
            val tensors = graph.inputs.map(signature::input) + outputsOf(graph)
            require(tensors.all { it.size > 0 && it.shape == shapeOf(graph, it.name) }) {
                "the graphs' tensors do not fit each other or the image size"
            }
        }
    }

    /** What a copy of the bundle must have, besides a format's files. */
    internal val neededFiles: List<BundleFile> get() = listOfNotNull(background)

    internal val gammaSize: Int get() = contextOutputSize("gammas")
    internal val statisticsSize: Int get() = contextOutputSize("photo_means")
    internal val embeddingSize: Int get() = contextOutputSize("embedding")
    internal val cellSizes: CellSizes?
        get() = graphs[GraphName.CELLS]?.let { CellSizes(it, graphs.getValue(GraphName.INFERENCE)) }

    /** The outputs of [graph] that the SDK reads, in its own order. */
    internal fun outputsOf(graph: GraphName): List<TensorInfo> =
        graph.outputs.filter { it != MAXIMA || GraphName.CELLS in graphs }
            .map(graphs.getValue(graph)::output)

    /** The side of the image that [graph] takes. */
    internal fun sideFor(graph: GraphName): Int =
        cellSizes?.takeIf { graph == GraphName.CELLS }?.frame ?: preprocessing.size

    /** The first format for [engine], at [precision] if that is given. */
    public fun formatFor(engine: EngineName, precision: Precision? = null): Format =
        formatsFor(engine, precision).first()

    /** As [formatFor], but passing over those that the copy in [folder] has left out. */
    internal fun formatIn(folder: File, engine: EngineName, precision: Precision?): Format =
        formatsFor(engine, precision).run {
            find { format -> format.files.any { folder.resolve(it.path).exists() } } ?: first()
        }

    private fun formatsFor(engine: EngineName, precision: Precision?) = formats
        .filter { it.engine == engine && (precision == null || it.precision == precision) }
        .ifEmpty {
            throw EngineUnavailable(
                "The bundle has no ${listOfNotNull(engine, precision).joinToString(" ")} model. " +
                    "This release can read these of its formats: $formats."
            )
        }

    private fun contextOutputSize(name: String) =
        graphs.getValue(GraphName.CONTEXT).output(name).size

    private fun shapeOf(graph: GraphName, tensor: String): List<Int>? = when (tensor) {
        "image" -> listOf(1, 3, sideFor(graph), sideFor(graph))
        "cells" -> cellSizes?.run { listOf(1, channels, grid, grid) }
        MAXIMA -> cellSizes?.run { listOf(1, maxima) }
        "gammas" -> listOf(1, gammaSize)
        "site_means", "photo_means" -> listOf(1, statisticsSize)
        "class_mean", "updated_class_mean", "embedding" -> listOf(1, embeddingSize)
        else -> listOf(1, 1)
    }

    public companion object {
        public const val FILE_NAME: String = "manifest.json"

        internal val schema = Schema("bundle", 2, serializer(), Limits.MANIFEST_BYTES)

        /** The checked manifest of the bundle in [folder]. The model files are not looked at. */
        @JvmStatic
        public fun read(folder: File): Manifest {
            val file = folder.resolve(FILE_NAME)
            if (!file.isFile) {
                throw InvalidInput(
                    "$folder is not a bundle: it has no $FILE_NAME. `edge-case export` makes one."
                )
            }
            return schema.decodeJson(schema.readBytes(file), file)
        }
    }
}

/** The model that a bundle was exported from. */
@Serializable
@ConsistentCopyVisibility
public data class ModelInfo internal constructor(
    val identity: String,
    val backbone: String,
    val adapter: String,
    val sites: List<Site>
) {
    init {
        requireSha256(identity)
    }

    /** A span of the gammas, in network order. */
    @Serializable
    @ConsistentCopyVisibility
    public data class Site internal constructor(val name: String, val channels: Int)
}

/** What the SDK does to a photo. Normalisation is inside the graphs. */
@Serializable
@ConsistentCopyVisibility
public data class Preprocessing internal constructor(
    val size: Int,
    val color: String,
    val crop: String,
    val filter: String
) {
    init {
        require(size in Limits.SMALLEST_SIZE..Limits.LARGEST_SIZE) { "its size is out of range" }
        require(color == "srgb" && crop == "center-square" && filter == "bilinear-antialiased") {
            "its preprocessing is not known"
        }
    }
}
