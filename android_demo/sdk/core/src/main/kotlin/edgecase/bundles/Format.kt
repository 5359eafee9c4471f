package edgecase

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import kotlinx.serialization.builtins.ListSerializer
import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonTransformingSerializer
import kotlinx.serialization.json.jsonArray
import kotlinx.serialization.json.jsonObject
import kotlinx.serialization.json.jsonPrimitive

@Serializable
public enum class EngineName {
    @SerialName("executorch")
    EXECUTORCH,

    @SerialName("onnx")
    ONNX,

    @SerialName("coreml")
    COREML;

    override fun toString(): String = name.lowercase()
}

@Serializable
public enum class Precision {
    @SerialName("fp32")
    FP32,

    @SerialName("fp16")
    FP16,

    @SerialName("int8")
    INT8;

    override fun toString(): String = name.lowercase()
}

/** The graphs, for one engine at one precision. */
@Serializable
@ConsistentCopyVisibility
public data class Format internal constructor(
    val engine: EngineName,
    val precision: Precision,
    @Serializable(KnownGraphs::class) val entries: Map<GraphName, Entry>,
    val files: List<BundleFile>,
    val exporter: Map<String, String>,
    val minimumIos: Int?,
    @Serializable(KnownGraphs::class) val delegation: Map<GraphName, Delegation>?,
    val parity: Parity
) {
    init {
        for ((path, function) in entries.values) {
            requireInsideBundle(path)
            require(files.any { "${it.path}/".startsWith("$path/") }) { "$path has no hash" }
            require(function != null || engine != EngineName.EXECUTORCH) { "$path has no method" }
        }
    }

    override fun toString(): String = "$engine $precision"

    /** Where a graph is: a file or package, and the method or function if that holds several. */
    @Serializable
    @ConsistentCopyVisibility
    public data class Entry internal constructor(val path: String, val function: String?)

    /** How much of an ExecuTorch graph XNNPACK runs. */
    @Serializable
    @ConsistentCopyVisibility
    public data class Delegation internal constructor(val calls: Int, val leftOut: Map<String, Int>)

    /** How closely the written files followed the PyTorch model. */
    @Serializable
    @ConsistentCopyVisibility
    public data class Parity internal constructor(
        val checkedWith: String,
        val photos: String,
        val tolerance: Double,
        val errors: Map<String, Double>,
        val labelsEqual: Int,
        val labelsCompared: Int
    ) {
        init {
            require(tolerance > 0) { "a tolerance is not positive" }
        }
    }
}

/** Reads a list of formats, passing over those of later releases' engines and precisions. */
internal object KnownFormats :
    JsonTransformingSerializer<List<Format>>(ListSerializer(Format.serializer())) {
    override fun transformDeserialize(element: JsonElement): JsonElement {
        require(element.jsonArray.isNotEmpty()) { "it lists no formats" }
        val known = element.jsonArray.filter {
            it.names("engine", EngineName.entries) && it.names("precision", Precision.entries)
        }
        return JsonArray(known)
    }

    private fun JsonElement.names(key: String, known: List<Enum<*>>): Boolean {
        val name = requireNotNull(jsonObject[key]) { "a format has no $key" }.jsonPrimitive.content
        return known.any { "$it" == name }
    }
}
