package edgecase.onnx

import ai.onnxruntime.OnnxTensor
import ai.onnxruntime.OnnxValue
import ai.onnxruntime.OrtEnvironment
import ai.onnxruntime.OrtSession
import edgecase.Engine
import edgecase.EngineName
import edgecase.Format
import edgecase.GraphName
import edgecase.InputBuffers
import edgecase.Signature
import java.io.File

/** ONNX Runtime on the CPU. */
public object Onnx : Engine {
    override val name: EngineName = EngineName.ONNX

    override val version: String get() = OrtEnvironment.getEnvironment().version

    override fun start(
        folder: File,
        format: Format,
        signatures: Map<GraphName, Signature>,
        threads: Int
    ): Engine.Session = OnnxSession().apply {
        try {
            for ((graph, entry) in format.entries) {
                load(graph, folder.resolve(entry.path), signatures.getValue(graph), threads)
            }
        } catch (error: Throwable) {
            close()
            throw error
        }
    }
}

private class OnnxSession : Engine.Session {
    private class Graph(
        val session: OrtSession,
        val buffers: InputBuffers,
        val inputs: Map<String, OnnxTensor>,
        val outputs: List<String>
    )

    // ONNX Runtime 1.29 would otherwise report each model and its use to Microsoft.
    private val environment = OrtEnvironment.getEnvironment().apply { setTelemetry(false) }
    private val graphs = HashMap<GraphName, Graph>()
    private val resources = ArrayList<AutoCloseable>()

    fun load(graph: GraphName, file: File, signature: Signature, threads: Int) {
        val options = OrtSession.SessionOptions().also(resources::add)
        options.setIntraOpNumThreads(threads)
        // It would reserve the activations a second time.
        options.setMemoryPatternOptimization(false)
        // Each graph has a thread pool, and an idle one that spins would slow the other.
        options.addConfigEntry("session.force_spinning_stop", "1")
        // By path, since the weights are in a file beside it.
        val session = environment.createSession(file.path, options).also(resources::add)
        val buffers = InputBuffers(signature)
        val inputs = buffers.wrap { buffer, shape ->
            OnnxTensor.createTensor(environment, buffer, shape).also(resources::add)
        }
        graphs[graph] = Graph(session, buffers, inputs, signature.outputs.map { it.name })
    }

    override fun run(graph: GraphName, inputs: List<FloatArray>): List<FloatArray> {
        val loaded = graphs.getValue(graph)
        loaded.buffers.fill(inputs)
        val wanted = graph.outputs.intersect(loaded.outputs.toSet())
        return loaded.session.run(loaded.inputs, wanted).use { outputs ->
            loaded.outputs.map { name -> outputs[name].map(::floats).orElse(FloatArray(0)) }
        }
    }

    private fun floats(output: OnnxValue): FloatArray {
        val values = (output as OnnxTensor).floatBuffer
        return FloatArray(values.remaining()).also(values::get)
    }

    override fun close() = resources.asReversed().forEach(AutoCloseable::close)
}
