package edgecase

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable

@Serializable
public enum class GraphName {
    @SerialName("context")
    CONTEXT,

    @SerialName("inference")
    INFERENCE;

    override fun toString(): String = name.lowercase()
}

/** A graph's tensors, in the order that it takes and returns them. */
@Serializable
public data class Signature(val inputs: List<TensorInfo>, val outputs: List<TensorInfo>)

/** A float32 input or output. */
@Serializable
public data class TensorInfo(val name: String, val shape: List<Int>, val description: String) {
    init {
        require(shape.isNotEmpty() && shape.all { it > 0 }) { "'$name' is empty" }
    }

    /** The number of elements. */
    val size: Int get() = shape.reduce(Int::times)
}
