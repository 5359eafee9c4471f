/// One of a bundle's two graphs.
public enum Graph: String, CaseIterable, Sendable {
  case context, inference

  /// Its tensors, in the order that this package handles them. A ``Signature`` has the engine's.
  var inputNames: [String] {
    self == .context
      ? ["image", "site_means", "class_mean", "site_weight", "class_weight", "strength"]
      : ["image", "gammas"]
  }

  var outputNames: [String] {
    self == .context ? ["gammas", "photo_means", "updated_class_mean", "embedding"] : ["embedding"]
  }
}

/// A value for each of the two graphs.
public struct PerGraph<Value> {
  public let context: Value
  public let inference: Value

  public init(context: Value, inference: Value) {
    self.context = context
    self.inference = inference
  }

  public subscript(graph: Graph) -> Value { graph == .context ? context : inference }
}

extension PerGraph: Decodable where Value: Decodable {}
extension PerGraph: Sendable where Value: Sendable {}

/// An input or output. Those that this release uses are float32.
public struct TensorInfo: Decodable, Equatable, Sendable {
  private enum CodingKeys: CodingKey { case name, shape }

  public let name: String
  /// Empty for an output of a later release whose shape is not a list of whole numbers.
  public let shape: [Int]

  var count: Int { shape.reduce(1, *) }

  public init(from decoder: any Decoder) throws {
    let keys = try decoder.container(keyedBy: CodingKeys.self)
    name = try keys.decode(String.self, forKey: .name)
    shape = (try? keys.decode([Int].self, forKey: .shape)) ?? []
  }
}

/// A graph's tensors, in the order that it takes and returns them.
public struct Signature: Decodable, Equatable, Sendable {
  public let inputs: [TensorInfo]
  /// There may be more than this release uses.
  public let outputs: [TensorInfo]
}

extension [TensorInfo] {
  /// The one tensor of this name.
  subscript(name: String) -> TensorInfo? {
    let found = filter { $0.name == name }
    return found.count == 1 ? found[0] : nil
  }
}

/// The lengths G, S and D.
struct VectorLengths {
  let gammas: Int
  let siteMeans: Int
  let embedding: Int

  init(_ context: Signature) {
    func length(_ name: String) -> Int { context.outputs[name]?.shape.last ?? 0 }
    (gammas, siteMeans, embedding) = (length("gammas"), length("photo_means"), length("embedding"))
  }
}

extension PerGraph<Signature> {
  /// Requires the tensors that adaptation relies on, and no input that it could not supply.
  func validate(imageSize: Int) throws {
    let lengths = VectorLengths(context)
    let (g, s, d) = (lengths.gammas, lengths.siteMeans, lengths.embedding)
    let shapes = [
      "image": [1, 3, imageSize, imageSize], "gammas": [1, g],
      "site_means": [1, s], "photo_means": [1, s],
      "class_mean": [1, d], "updated_class_mean": [1, d], "embedding": [1, d],
      "site_weight": [1, 1], "class_weight": [1, 1], "strength": [1, 1],
    ]
    let misfit = "Its graphs' tensors do not fit each other or the image size."
    // The upper bound keeps every product of a length and a count within an Int.
    try Flaw.unless([g, s, d].allSatisfy { $0 > 0 && $0 <= Int32.max }, misfit)
    for graph in Graph.allCases {
      let (inputs, outputs) = (self[graph].inputs, self[graph].outputs)
      if let unknown = inputs.first(where: { !graph.inputNames.contains($0.name) }) {
        throw Flaw("Its \(graph) graph has the unknown input '\(unknown.name)'.")
      }
      try Flaw.unless(graph.inputNames.allSatisfy { inputs[$0]?.shape == shapes[$0] }, misfit)
      try Flaw.unless(graph.outputNames.allSatisfy { outputs[$0]?.shape == shapes[$0] }, misfit)
    }
  }
}
