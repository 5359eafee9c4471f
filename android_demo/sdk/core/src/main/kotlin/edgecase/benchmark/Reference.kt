package edgecase.benchmark

import edgecase.GraphName
import edgecase.Graphs
import edgecase.MAXIMA
import edgecase.Manifest
import edgecase.Square
import edgecase.TensorInfo
import edgecase.heads.dot
import edgecase.heads.minus
import edgecase.heads.toDoubles
import edgecase.storage.Tensor
import edgecase.storage.TensorFile
import edgecase.storage.damageErrors
import java.io.File
import kotlin.math.abs
import kotlin.math.sqrt

/** A bundle's reference vectors: inputs, and what the PyTorch model gave for them. */
internal class Reference(folder: File, manifest: Manifest) {
    private class Call(
        val image: Square,
        val vectors: List<FloatArray>,
        val outputs: List<FloatArray>
    )

    private val file = folder.resolve(manifest.reference.path)
    private val tensors = damageErrors(file) { TensorFile(manifest.reference.read(folder)) }
    private val calls = manifest.graphs.mapValues { (graph, signature) ->
        val side = manifest.sideFor(graph)
        val image = if (graph == GraphName.CELLS) "$graph.image" else "image"
        Call(
            Square(side, tensor(image, Tensor.Dtype.U8, 3 * side * side, Tensor::bytes)),
            vectors(graph, graph.inputs.drop(1).map(signature::input)),
            vectors(graph, manifest.outputsOf(graph))
        )
    }

    /** Calls each graph once. */
    fun check(graphs: Graphs, tolerance: Double): ReferenceCheck {
        val errors = calls.flatMap { (graph, call) ->
            graphs.runUnchecked(graph, call.image, call.vectors).mapIndexed { at, output ->
                relativeError(output, call.outputs[at], graph.outputs[at])
            }
        }
        val error = errors.max().takeIf(Double::isFinite)
        return ReferenceCheck(error, tolerance, passed = error != null && error <= tolerance)
    }

    /** By the largest value or, as nothing averages out the rounding of [MAXIMA], by length. */
    private fun relativeError(actual: FloatArray, expected: FloatArray, output: String): Double {
        // `maxOf` passes a NaN on.
        fun DoubleArray.norm() = if (output == MAXIMA) sqrt(this dot this) else maxOf { abs(it) }
        return (actual - expected).norm() / maxOf(1e-12, expected.toDoubles().norm())
    }

    private fun vectors(graph: GraphName, wanted: List<TensorInfo>) =
        wanted.map { tensor("$graph.${it.name}", Tensor.Dtype.F32, it.size, Tensor::floats) }

    private fun <T> tensor(name: String, dtype: Tensor.Dtype, size: Int, read: (Tensor) -> T) =
        damageErrors(file) {
            val found = tensors[name]
            require(
                found != null && found.dtype == dtype && found.byteCount == size * dtype.bytes
            ) {
                "its '$name' does not fit the graphs"
            }
            read(found)
        }
}
