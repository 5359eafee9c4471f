package edgecase.executorch

import edgecase.Engine
import edgecase.EngineName
import edgecase.Format
import edgecase.GraphName
import edgecase.InputBuffers
import edgecase.InvalidInput
import edgecase.Signature
import java.io.File
import java.util.concurrent.locks.ReentrantLock
import kotlin.concurrent.withLock
import org.pytorch.executorch.EValue
import org.pytorch.executorch.Module
import org.pytorch.executorch.Tensor

/**
 * ExecuTorch with XNNPACK.
 *
 * It has one thread pool for the whole process. A load sets the pool's size, and a new size frees
 * the pool that loaded programs use. So loads and calls take turns, and all open bundles must have
 * the same number of threads.
 */
public object ExecuTorch : Engine {
    override val name: EngineName = EngineName.EXECUTORCH

    // The runtime has no call that gives it. A test keeps this equal to the dependency's.
    override val version: String = "1.5.1"

    private val pool = ReentrantLock(true)
    private val open = HashSet<Program>()

    override fun start(
        folder: File,
        format: Format,
        signatures: Map<GraphName, Signature>,
        threads: Int
    ): Engine.Session = pool.withLock {
        checkCpu(File("/proc/cpuinfo").readLines())
        open.find { it.threads != threads }?.let {
            throw InvalidInput(
                "An open bundle runs ExecuTorch on ${it.threads} threads, and a process has one " +
                    "pool. Load this one with as many, or close the other first."
            )
        }
        val methods = format.entries.mapValues { (graph, entry) ->
            Method(checkNotNull(entry.function), signatures.getValue(graph))
        }
        val file = folder.resolve(format.entries.getValue(GraphName.CONTEXT).path)
        val module = Module.load(file.path, Module.LOAD_MODE_MMAP, threads)
        try {
            // The runtime loads any other method on its first call.
            (methods - GraphName.CELLS).values.forEach { module.loadMethod(it.name) }
        } catch (error: RuntimeException) {
            module.close()
            throw error
        }
        Program(module, methods, threads).also(open::add)
    }

    private class Method(val name: String, val signature: Signature) {
        val buffers by lazy { InputBuffers(signature) }
        val inputs by lazy {
            buffers.wrap { buffer, shape -> EValue.from(Tensor.fromBlob(buffer, shape)) }
        }
    }

    private class Program(
        private val module: Module,
        private val methods: Map<GraphName, Method>,
        val threads: Int
    ) : Engine.Session {
        override fun run(graph: GraphName, inputs: List<FloatArray>) = pool.withLock {
            val method = methods.getValue(graph)
            method.buffers.fill(inputs)
            // The outputs point into memory that the next call overwrites, so they are copied.
            val outputs = module.execute(method.name, *method.inputs.values.toTypedArray())
            outputs.zip(method.signature.outputs) { value, tensor ->
                val isRead = tensor.name in graph.outputs
                if (isRead) value.toTensor().dataAsFloatArray else FloatArray(0)
            }
        }

        override fun close() = pool.withLock {
            open -= this
            module.close()
        }
    }
}
