package edgecase

import kotlinx.serialization.KSerializer
import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import kotlinx.serialization.builtins.MapSerializer
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonTransformingSerializer
import kotlinx.serialization.json.jsonObject

/** The output that the inference graph has only if the bundle can find. */
internal const val MAXIMA = "maxima"

/**
 * The graphs that this release runs, with the names of their tensors in the SDK's own order.
 *
 * @property outputs those that the SDK reads, if the graph has them. A later release's graph may have more.
 */
@Serializable
public enum class GraphName(internal val inputs: List<String>, public val outputs: List<String>) {
    @SerialName("context")
    CONTEXT(
        listOf("image", "site_means", "class_mean", "site_weight", "class_weight", "strength"),
        listOf("gammas", "photo_means", "updated_class_mean", "embedding")
    ),

    @SerialName("inference")
    INFERENCE(listOf("image", "gammas"), listOf("embedding", MAXIMA)),

    /** Only finding needs it, and a bundle may lack it. */
    @SerialName("cells")
    CELLS(listOf("image"), listOf("cells"));

    override fun toString(): String = name.lowercase()
}

/** The frame's side in pixels, the grid's side in cells, and the lengths of a cell and [MAXIMA]. */
internal class CellSizes(cells: Signature, inference: Signature) {
    val frame = cells.input("image").shape.lastOrNull() ?: 0
    val grid = cells.output("cells").shape.lastOrNull() ?: 0
    val channels = cells.output("cells").shape.getOrNull(1) ?: 0
    val maxima = inference.output(MAXIMA).shape.lastOrNull() ?: 0

    init {
        require(grid <= frame && frame <= 2 * Limits.LARGEST_SIZE) { "its frame is out of range" }
    }
}

/** A graph's tensors, in the order that it takes and returns them. */
@Serializable
@ConsistentCopyVisibility
public data class Signature internal constructor(
    val inputs: List<TensorInfo>,
    val outputs: List<TensorInfo>
) {
    internal fun input(name: String): TensorInfo = named(inputs, name)

    internal fun output(name: String): TensorInfo = named(outputs, name)

    private fun named(tensors: List<TensorInfo>, name: String) =
        requireNotNull(tensors.singleOrNull { it.name == name }) { "a graph needs one '$name'" }
}

/** A float32 input or output. */
@Serializable
@ConsistentCopyVisibility
public data class TensorInfo internal constructor(
    val name: String,
    val shape: List<Int>,
    val description: String
) {
    /** The number of elements. */
    val size: Int get() = shape.fold(1, Int::times)
}

/** Reads a map by graph, passing over the graphs of later releases. */
internal class KnownGraphs<K, V>(key: KSerializer<K>, value: KSerializer<V>) :
    JsonTransformingSerializer<Map<K, V>>(MapSerializer(key, value)) {
    override fun transformDeserialize(element: JsonElement): JsonElement =
        JsonObject(element.jsonObject.filterKeys { key -> GraphName.entries.any { "$it" == key } })
}
