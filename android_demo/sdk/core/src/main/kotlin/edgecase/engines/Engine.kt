package edgecase

import java.io.File

/** A native runtime. The `executorch` and `onnx` modules each have one. */
public interface Engine {
    public val name: EngineName

    /** The runtime's release. */
    public val version: String

    /**
     * Loads the graphs of [format], whose files in [folder] have passed their checks. They are
     * deleted on return, so an engine must have read or mapped them by then.
     */
    public fun start(
        folder: File,
        format: Format,
        signatures: Map<GraphName, Signature>,
        threads: Int
    ): Session

    /** The graphs, loaded. The SDK makes one call at a time, and none after [close]. */
    public interface Session : AutoCloseable {
        /**
         * Tensors are flat and in the signature's order. The outputs belong to the caller. One that
         * is not among [GraphName.outputs] is not read, and may be left empty.
         */
        public fun run(graph: GraphName, inputs: List<FloatArray>): List<FloatArray>
    }
}
