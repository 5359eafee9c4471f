package edgecase

import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx
import edgecase.storage.json
import java.io.File
import java.nio.ByteBuffer
import kotlinx.serialization.Serializable

/** What `tests/sdk_fixtures.py` wrote, and where it looks for our answers. */
internal object Fixtures {
    @Serializable
    class Result(
        val label: String,
        val known: Boolean,
        val distance: Double,
        val scores: Map<String, Double>
    )

    @Serializable
    class Picture(
        val file: String,
        val orientation: Int,
        val atSize: String,
        val blank: Boolean,
        val label: String = "",
        val twoPasses: Result? = null,
        val results: Map<HeadName, Result> = emptyMap()
    ) {
        /** At full size, and as stored. */
        val photo by lazy { ppm(folder.resolve(file), Orientation.fromExif(orientation)) }
        val small by lazy { ppm(folder.resolve(atSize)) }
    }

    @Serializable
    class Damaged(val kind: String, val file: String, val error: String)

    @Serializable
    class Extended(val kind: String, val path: String, val feature: String?)

    @Serializable
    class Variant(
        val bundle: String,
        val engine: String,
        val precision: Precision,
        val gammas: FloatArray,
        val distance: Double
    )

    @Serializable
    class Embeddings(
        val name: String,
        val file: String,
        val priorSpread: Double,
        val sample: List<Int>
    )

    @Serializable
    class Expected(
        val context: List<Picture>,
        val queries: List<Picture>,
        val sample: List<Int>,
        val views: IntArray,
        val embedded: List<Embeddings>,
        val damaged: List<Damaged>,
        val extended: List<Extended>,
        val variants: List<Variant>
    )

    val folder = File(System.getenv("EDGE_CASE_FIXTURES"))
    val written get() = File(System.getProperty("edgecase.written"))
    val released = File(System.getProperty("edgecase.stored"), "671300c")
    val bundleFolder = folder.resolve("bundle")
    val expected: Expected = json.decodeFromString(
        folder.resolve("expected.json").readText()
    )

    val context by lazy { expected.context.groupBy({ it.label }, { it.photo }) }
    val smallContext by lazy { expected.context.groupBy({ it.label }, { it.small }) }
    val query get() = expected.queries.first().small

    val executorch by lazy { load(ExecuTorch) }

    fun load(engine: Engine, bundle: File = bundleFolder) =
        ModelBundle.load(bundle, engine, threads = 1)

    fun engine(name: String) = listOf(ExecuTorch, Onnx).single { "${it.name}" == name }

    fun profileFile(head: HeadName) = folder.resolve("profiles/$head.profile")

    fun ppm(file: File, orientation: Orientation = Orientation.UPRIGHT): Pixels {
        val data = file.readBytes()
        val header = Regex("P6\n(\\d+) (\\d+)\n255\n").find(data.decodeToString(0, 20))!!
        val (width, height) = header.destructured.toList().map(String::toInt)
        val rgb = ByteBuffer.wrap(data, header.value.length, 3 * width * height)
        return PackedPixels(rgb, width, height, ChannelOrder.RGB, orientation = orientation)
    }
}

/** A real engine whose every call goes through [around]. */
internal class Watched(
    private val engine: Engine,
    private val around: (call: () -> List<FloatArray>) -> List<FloatArray>
) : Engine by engine {
    override fun start(
        folder: File,
        format: Format,
        signatures: Map<GraphName, Signature>,
        threads: Int
    ): Engine.Session {
        val session = engine.start(folder, format, signatures, threads)
        return object : Engine.Session by session {
            override fun run(graph: GraphName, inputs: List<FloatArray>) =
                around { session.run(graph, inputs) }
        }
    }
}

internal fun File.snapshot(): Map<String, List<Byte>> = walk()
    .filter { it.isFile && it.name != ".lock" }
    .associate { it.toRelativeString(this) to it.readBytes().asList() }
