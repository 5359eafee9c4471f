/// A runtime, with its settings, that can load one of a bundle's formats.
public protocol Engine: Sendable {
  /// The format that it reads.
  var name: EngineName { get }
  /// The runtime's version, for a benchmark's report.
  var version: String { get }

  /// Loads ``ModelFiles/graphs``. The graph for cells may wait for its first run.
  func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs
}

/// Some of a bundle's graphs in a runtime. Its owner never makes two calls at once.
public protocol LoadedGraphs {
  /// Runs a graph on flat, contiguous tensors in the order of its ``Signature``.
  ///
  /// The outputs must be copies, since a runtime may overwrite its own at the next call. One that
  /// is not float32 is left empty.
  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]]
}

/// An engine that compiles a model on the device, and plans where each operation runs.
///
/// It is asked to load the graph for cells apart from the others, when that is first needed.
public protocol CompilingEngine: Engine {
  /// The name of the processors that it may use.
  var computeUnitsName: String { get }
  /// Where it keeps compiled models.
  var cache: CompiledModelCache { get set }
  /// The same engine on fewer processors, to try in turn if it gives wrong outputs. The last one
  /// also stands in for a call that fails.
  var fallbacks: [any CompilingEngine] { get }

  /// The share of the operations planned for the Neural Engine, or nil if the system does not say.
  func neuralEngineShare(_ files: ModelFiles) async throws -> Double?
}

extension CompilingEngine {
  public var fallbacks: [any CompilingEngine] { [] }
}
