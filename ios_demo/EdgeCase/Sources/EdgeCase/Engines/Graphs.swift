/// The two graphs as typed calls on flat vectors, whatever the engine.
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
  private let signatures: PerGraph<Signature>

  init(_ loaded: sending any LoadedGraphs, signatures: PerGraph<Signature>) {
    self.loaded = loaded
    self.signatures = signatures
  }

  func close() { loaded = nil }

  func context(
    image: [Float], siteMeans: [Float], classMean: [Float],
    siteWeight: Float, classWeight: Float, strength: Float
  ) throws -> ContextStep {
    let inputs = [image, siteMeans, classMean, [siteWeight], [classWeight], [strength]]
    let outputs = try runFinite(.context, inputs: inputs)
    return ContextStep(
      gammas: outputs[0], photoMeans: outputs[1], classMean: outputs[2], embedding: outputs[3])
  }

  func inference(image: [Float], gammas: [Float]) throws -> [Float] {
    try runFinite(.inference, inputs: [image, gammas])[0]
  }

  /// Outputs of the right lengths, finite or not. The tensors are in the order of `graph`'s names.
  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    try Task.checkCancellation()
    guard let loaded else { throw EdgeCaseError.closed }
    let signature = signatures[graph]
    let named = Dictionary(uniqueKeysWithValues: zip(graph.inputNames, inputs))
    let outputs: [[Float]]
    do {
      outputs = try loaded.run(graph, inputs: signature.inputs.compactMap { named[$0.name] })
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.engineFailure, "The \(graph) graph failed")
    }
    return try graph.outputNames.map { name in
      let found = zip(signature.outputs, outputs).first { $0.0.name == name }
      guard let (tensor, values) = found, values.count == tensor.count else {
        throw EdgeCaseError.engineFailure(
          "The \(graph) graph gave no float32 '\(name)' of the manifest's length.")
      }
      return values
    }
  }

  private func runFinite(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    let outputs = try run(graph, inputs: inputs)
    for (name, output) in zip(graph.outputNames, outputs) where !output.allSatisfy(\.isFinite) {
      throw EdgeCaseError.engineFailure(
        "The \(graph) graph's '\(name)' is not finite. "
          + "If the bundle is fp16, the model overflows: export it at fp32.")
    }
    return outputs
  }
}
