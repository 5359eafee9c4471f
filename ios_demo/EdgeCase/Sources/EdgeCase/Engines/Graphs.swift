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

  /// Outputs of the right number and lengths, finite or not.
  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    try Task.checkCancellation()
    guard let loaded else { throw EdgeCaseError.closed }
    let outputs: [[Float]]
    do {
      outputs = try loaded.run(graph, inputs: inputs)
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.engineFailure, "The \(graph) graph failed")
    }
    let (found, expected) = (outputs.map(\.count), signatures[graph].outputs.map(\.count))
    guard found == expected else {
      throw EdgeCaseError.engineFailure(
        "The \(graph) graph gave outputs of the lengths \(found), not \(expected).")
    }
    return outputs
  }

  private func runFinite(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    let outputs = try run(graph, inputs: inputs)
    for (tensor, output) in zip(signatures[graph].outputs, outputs)
    where !output.allSatisfy(\.isFinite) {
      throw EdgeCaseError.engineFailure(
        "The \(graph) graph's '\(tensor.name)' is not finite. "
          + "If the bundle is fp16, the model overflows: export it at fp32.")
    }
    return outputs
  }
}
