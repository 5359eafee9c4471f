import Foundation

/// An engine's outputs against the PyTorch model's, on the bundle's reference vectors.
public struct ReferenceCheck: CustomStringConvertible, Encodable, Sendable {
  /// The largest, as a share of the reference's largest value. Nil if an output was not finite.
  public let error: Double?
  public let tolerance: Double

  public var passed: Bool { error.map { $0 <= tolerance } ?? false }

  public var description: String {
    guard let error else { return "An output is not finite." }
    return
      "The outputs are off by \(String(format: "%.2g", error)), with a tolerance of \(tolerance)."
  }

  private enum CodingKeys: CodingKey { case error, tolerance, passed }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: CodingKeys.self)
    try container.encode(error, forKey: .error)  // As null where there is none.
    try container.encode(tolerance, forKey: .tolerance)
    try container.encode(passed, forKey: .passed)
  }
}

/// A bundle's reference file: each graph's inputs, and what PyTorch gave for them.
struct Reference {
  private struct Call {
    let graph: Graph
    let inputs: [[Float]]
    let outputs: [(name: String, values: [Float])]
  }

  private let calls: [Call]

  init(_ manifest: Manifest, folder: URL) throws {
    let data = try manifest.reference.read(in: folder)
    calls = try Flaw.blaming(folder.appendingPathComponent(manifest.reference.path).path) {
      let file = try TensorFile.decode(data)
      return try manifest.graphs.held.map { graph in
        func vector(_ name: String, among tensors: [TensorInfo]) throws -> [Float] {
          try file.finite("\(graph).\(name)", shape: [tensors[name]?.count ?? 0])
        }
        let signature = manifest.graphs[graph]
        let side = signature.inputs["image"]?.shape.last ?? 0
        // The required graphs share their image.
        let name = Graph.required.contains(graph) ? "image" : "\(graph).image"
        let image = Square(side: side, rgb: try file.values(name, shape: [side, side, 3])).planes
        let vectors = try graph.inputNames.dropFirst().map {
          try vector($0, among: signature.inputs)
        }
        let outputs = try manifest.graphs.outputNames(of: graph).map {
          (name: $0, values: try vector($0, among: signature.outputs))
        }
        return Call(graph: graph, inputs: [image] + vectors, outputs: outputs)
      }
    }
  }

  /// Calls each graph once.
  func check(_ bundle: ModelBundle) async throws -> ReferenceCheck {
    try await check(bundle.graphs, tolerance: bundle.format.tolerance)
  }

  func check(_ graphs: Graphs, tolerance: Double) async throws -> ReferenceCheck {
    var errors: [Double] = []
    for call in calls {
      let outputs = try await graphs.run(call.graph, inputs: call.inputs)
      errors += zip(outputs, call.outputs).map { Self.relativeError($0, $1.values, name: $1.name) }
    }
    return ReferenceCheck(
      error: errors.allSatisfy(\.isFinite) ? errors.max() : nil, tolerance: tolerance)
  }

  /// By the largest value or, as nothing averages out the rounding of the maxima, by length.
  private static func relativeError(_ output: [Float], _ reference: [Float], name: String) -> Double
  {
    func norm(_ vector: Vector) -> Double {
      name == "maxima" ? vector.length : vector.map(abs).reduce(0, max)
    }
    guard output.allSatisfy(\.isFinite) else { return .infinity }
    let reference = Vector(widening: reference)
    return norm(Vector(widening: output).minus(reference)) / max(norm(reference), 1e-12)
  }
}
