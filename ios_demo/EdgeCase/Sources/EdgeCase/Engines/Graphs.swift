/// From a photo and gammas to its embedding or, for a crop, its ``Details``.
typealias Embed = @Sendable (Graphs, Square, [Float]) async throws -> [Float]

/// The graphs as typed calls on flat vectors, whatever the engine.
///
/// Being an actor, it makes one call at a time and cannot be closed during one.
actor Graphs {
  /// What the context graph gives for one photo.
  struct ContextStep {
    let gammas: [Float]
    let photoMeans: [Float]
    let classMean: [Float]
    let embedding: [Float]
  }

  private var loaded: (any LoadedGraphs)?
  private var loadedCells: (any LoadedGraphs)?
  /// What the graph for cells will be compiled from. An app that never finds is spared that.
  private var unloadedCells: (files: ModelFiles, engine: any Engine)?
  private let signatures: PerGraph<Signature>
  private var loadStandby: (@Sendable () async throws -> Graphs)?
  /// Kept only for as long as calls fail.
  private var standby: Graphs?

  init(loading files: ModelFiles, on engine: any Engine) async throws {
    signatures = files.signatures
    var (now, later) = (files, files)
    if signatures.cells != nil, engine is any CompilingEngine {
      (now.graphs, later.graphs) = (Graph.required, [.cells])
      unloadedCells = (later, engine)
    }
    loaded = try await Self.load(now, on: engine)
  }

  /// Lets other graphs take a call that fails, as one may when iOS denies the Neural Engine to an
  /// app in the background.
  func setStandby(_ load: @escaping @Sendable () async throws -> Graphs) { loadStandby = load }

  func close() {
    (loaded, loadedCells, unloadedCells) = (nil, nil, nil)
    (loadStandby, standby) = (nil, nil)
  }

  func context(
    image: [Float], siteMeans: [Float], classMean: [Float],
    siteWeight: Float, classWeight: Float, strength: Float
  ) async throws -> ContextStep {
    let inputs = [image, siteMeans, classMean, [siteWeight], [classWeight], [strength]]
    let outputs = try await runFinite(.context, inputs: inputs)
    return ContextStep(
      gammas: outputs[0], photoMeans: outputs[1], classMean: outputs[2], embedding: outputs[3])
  }

  func inference(image: [Float], gammas: [Float]) async throws -> [Float] {
    try await runFinite(.inference, inputs: [image, gammas])[0]
  }

  static let embedding: Embed = { try await $0.inference(image: $1.planes, gammas: $2) }

  /// A plane for each channel, from a squashed frame.
  func cells(image: [Float]) async throws -> [Float] {
    try await runFinite(.cells, inputs: [image])[0]
  }

  /// Outputs of the right lengths, finite or not. The tensors are in the order of `graph`'s names.
  func run(_ graph: Graph, inputs: [[Float]]) async throws -> [[Float]] {
    do {
      if graph == .cells { try await loadCells() }
      let outputs = try runLoaded(graph, inputs: inputs)
      standby = nil
      return outputs
    } catch EdgeCaseError.engineFailure(let message) {
      let other = if let standby { standby } else { try? await loadStandby?() }
      try Task.checkCancellation()
      guard loaded != nil else { throw EdgeCaseError.closed }
      guard let other else { throw EdgeCaseError.engineFailure(message) }
      standby = other
      return try await other.run(graph, inputs: inputs)
    }
  }

  private static func load(_ files: ModelFiles, on engine: any Engine) async throws
    -> sending any LoadedGraphs
  {
    defer { withExtendedLifetime(files) {} }
    do {
      return try await engine.load(files)
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.engineFailure, "\(engine.name) cannot load the model")
    }
  }

  private func loadCells() async throws {
    guard let (files, engine) = unloadedCells else { return }
    let cells = try await Self.load(files, on: engine)
    // In the meantime, another call may have loaded it or closed the graphs.
    if unloadedCells != nil { (loadedCells, unloadedCells) = (cells, nil) }
  }

  private func runLoaded(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    try Task.checkCancellation()
    guard let loaded = graph == .cells ? loadedCells ?? loaded : loaded else {
      throw EdgeCaseError.closed
    }
    let signature = signatures[graph]
    let named = Dictionary(uniqueKeysWithValues: zip(graph.inputNames, inputs))
    let outputs: [[Float]]
    do {
      outputs = try loaded.run(graph, inputs: signature.inputs.compactMap { named[$0.name] })
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.engineFailure, "The \(graph) graph failed")
    }
    return try signatures.outputNames(of: graph).map { name in
      let found = zip(signature.outputs, outputs).first { $0.0.name == name }
      guard let (tensor, values) = found, values.count == tensor.count else {
        throw EdgeCaseError.engineFailure(
          "The \(graph) graph gave no float32 '\(name)' of the manifest's length.")
      }
      return values
    }
  }

  func runFinite(_ graph: Graph, inputs: [[Float]]) async throws -> [[Float]] {
    let outputs = try await run(graph, inputs: inputs)
    let names = signatures.outputNames(of: graph)
    for (name, output) in zip(names, outputs) where !output.allSatisfy(\.isFinite) {
      throw EdgeCaseError.engineFailure(
        "The \(graph) graph's '\(name)' is not finite. "
          + "If the bundle is fp16, the model overflows: export it at fp32.")
    }
    return outputs
  }
}
