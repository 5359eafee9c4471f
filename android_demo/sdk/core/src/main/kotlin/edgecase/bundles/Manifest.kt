package edgecase

import edgecase.storage.Schema
import edgecase.storage.Sealed
import edgecase.storage.requireSha256
import java.io.File
import java.io.InputStream
import kotlinx.serialization.Serializable

/** A bundle's `manifest.json`. `docs/formats.md` describes it. */
@Serializable
public data class Manifest(
    override val checksum: String,
    val format: String,
    val formatVersion: Int,
    val model: ModelInfo,
    val preprocessing: Preprocessing,
    val graphs: Map<GraphName, Signature>,
    val defaults: Defaults,
    val formats: List<Format>,
    val reference: BundleFile
) : Sealed {
    init {
        require(formats.isNotEmpty()) { "it lists no formats" }
        val found = graphs.mapValues { (_, graph) ->
            listOf(graph.inputs, graph.outputs).map { side -> side.map { it.name to it.shape } }
        }
        require(graphs[GraphName.CONTEXT]?.outputs?.size == 4 && found == expectedTensors()) {
            "the graphs' tensors do not fit each other or the image size"
        }
    }

    internal val gammaSize: Int get() = contextOutputSize(0)
    internal val statisticsSize: Int get() = contextOutputSize(1)
    internal val embeddingSize: Int get() = contextOutputSize(3)

    /** The first format for [engine], at [precision] if that is given. */
    public fun formatFor(engine: EngineName, precision: Precision? = null): Format =
        formats.find { it.engine == engine && (precision == null || it.precision == precision) }
            ?: throw EngineUnavailable(
                "The bundle has no ${listOfNotNull(engine, precision).joinToString(" ")} model. " +
                    "It holds: ${formats.joinToString()}."
            )

    private fun contextOutputSize(index: Int) =
        graphs.getValue(GraphName.CONTEXT).outputs[index].size

    private fun expectedTensors(): Map<GraphName, List<List<Pair<String, List<Int>>>>> {
        fun vector(name: String, length: Int) = name to listOf(1, length)
        val image = "image" to listOf(1, 3, preprocessing.size, preprocessing.size)
        val gammas = vector("gammas", gammaSize)
        val embedding = vector("embedding", embeddingSize)
        val contextInputs = listOf(
            image,
            vector("site_means", statisticsSize),
            vector("class_mean", embeddingSize),
            vector("site_weight", 1),
            vector("class_weight", 1),
            vector("strength", 1)
        )
        val contextOutputs = listOf(
            gammas,
            vector("photo_means", statisticsSize),
            vector("updated_class_mean", embeddingSize),
            embedding
        )
        return mapOf(
            GraphName.CONTEXT to listOf(contextInputs, contextOutputs),
            GraphName.INFERENCE to listOf(listOf(image, gammas), listOf(embedding))
        )
    }

    public companion object {
        public const val FILE_NAME: String = "manifest.json"

        private val schema = Schema("bundle", serializer(), Limits.MANIFEST_BYTES)

        /** The checked manifest of the bundle in [folder]. The model files are not looked at. */
        @JvmStatic
        public fun read(folder: File): Manifest {
            val file = folder.resolve(FILE_NAME)
            if (!file.isFile) {
                throw InvalidInput(
                    "$folder is not a bundle: it has no $FILE_NAME. `edge-case export` makes one."
                )
            }
            return schema.readJson(file)
        }

        internal fun read(stream: InputStream, name: String) = schema.readJson(stream, name)
    }
}

/** The model that a bundle was exported from. */
@Serializable
public data class ModelInfo(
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
    public data class Site(val name: String, val channels: Int)
}

/** What the SDK does to a photo. Normalisation is inside the graphs. */
@Serializable
public data class Preprocessing(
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
