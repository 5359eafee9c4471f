package edgecase

import java.util.concurrent.locks.ReentrantLock
import kotlin.concurrent.withLock

/** The graphs as calls on flat vectors, in the order of [GraphName], whatever the engine. */
internal class Graphs(session: Engine.Session, val manifest: Manifest) : AutoCloseable {
    val imageSize = manifest.preprocessing.size
    val canFind = GraphName.CELLS in manifest.graphs

    /** It throws unless the bundle [canFind]. */
    val cellSizes: CellSizes get() = checkCanFind()

    // Fair, so that a prediction or a close waits for one photo of an adaptation, not for all.
    private val lock = ReentrantLock(true)
    private var session: Engine.Session? = session
    private val planes = manifest.graphs.mapValues {
        lazy { FloatArray(it.value.input("image").size) }
    }

    fun checkCanFind(): CellSizes = manifest.cellSizes ?: throw EngineUnavailable(
        "This bundle cannot find things: it has no graph for cells. Export it again, without " +
            "--no-find. Its profiles and libraries will keep working."
    )

    /** The outputs for [photo] and the graph's other inputs, if they are all finite. */
    fun run(graph: GraphName, photo: Photo, vararg vectors: FloatArray): List<FloatArray> {
        stopIfInterrupted()
        val outputs = runUnchecked(graph, photo.atSize(manifest.sideFor(graph)), vectors.asList())
        for ((name, values) in graph.outputs.zip(outputs)) {
            if (!values.all(Float::isFinite)) {
                throw EngineFailure(
                    "The $graph graph's '$name' is not finite. " +
                        "If the bundle is fp16, the model overflows: export it at fp32."
                )
            }
        }
        return outputs
    }

    fun embedding(photo: Photo, gammas: FloatArray): FloatArray =
        run(GraphName.INFERENCE, photo, gammas).first()

    fun runUnchecked(graph: GraphName, image: Square, vectors: List<FloatArray>): List<FloatArray> {
        val signature = manifest.graphs.getValue(graph)
        val planes = planes.getValue(graph).value
        val given = graph.inputs.zip(listOf(planes) + vectors).toMap()
        val inputs = signature.inputs.map { given.getValue(it.name) }
        val outputs = lock.withLock {
            val open = session ?: throw BundleClosed()
            image.writePlanes(planes)
            engineErrors("run the $graph graph") { open.run(graph, inputs) }
        }
        return manifest.outputsOf(graph).map { tensor ->
            outputs.getOrNull(signature.outputs.indexOf(tensor))?.takeIf { it.size == tensor.size }
                ?: throw EngineFailure("The $graph graph's '${tensor.name}' is not the manifest's.")
        }
    }

    override fun close() {
        lock.withLock { session.also { session = null }?.close() }
    }
}

/** Reports a runtime's own exceptions as refusals. */
internal inline fun <T> engineErrors(action: String, block: () -> T): T = try {
    block()
} catch (error: EdgeCaseError) {
    throw error
} catch (error: LinkageError) {
    throw EngineUnavailable("The engine's library does not load on this device: $error", error)
} catch (error: Exception) {
    throw EngineFailure("The engine could not $action: $error", error)
}
