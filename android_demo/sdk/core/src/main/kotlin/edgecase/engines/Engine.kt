package edgecase

import java.io.File

/** A native runtime. The `executorch` and `onnx` modules each have one. */
public interface Engine {
    public val name: EngineName

    /** The runtime's release. */
    public val version: String

    /** Loads the graphs of [format], whose files in [folder] have passed their checks. */
    public fun start(
        folder: File,
        format: Format,
        signatures: Map<GraphName, Signature>,
        threads: Int
    ): Session

    /** Both graphs, loaded. The SDK makes one call at a time, and none after [close]. */
    public interface Session : AutoCloseable {
        /** Tensors are flat and in the signature's order. The outputs belong to the caller. */
        public fun run(graph: GraphName, inputs: List<FloatArray>): List<FloatArray>
    }
}
