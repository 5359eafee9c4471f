/// One of a bundle's two graphs.
public enum Graph: String, CaseIterable, Sendable {
  case context, inference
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

  init(_ fields: Fields, _ read: (Fields) throws -> Value) throws {
    context = try fields.record(Graph.context.rawValue, read)
    inference = try fields.record(Graph.inference.rawValue, read)
  }
}

extension PerGraph: Sendable where Value: Sendable {}

/// A float32 input or output.
public struct TensorInfo: Equatable, Sendable {
  public let name: String
  public let shape: [Int]

  var count: Int { shape.reduce(1, *) }
}

/// A graph's tensors, in the order that it takes and returns them.
public struct Signature: Equatable, Sendable {
  public let inputs: [TensorInfo]
  public let outputs: [TensorInfo]
}

extension Signature {
  init(_ fields: Fields) throws {
    func tensor(_ fields: Fields) throws -> TensorInfo {
      let _: String = try fields.value("description")
      // The upper bound keeps every product of a shape and a count within an Int.
      let shape: [Int] = try fields.value("shape") { $0.allSatisfy { $0 > 0 && $0 <= Int32.max } }
      return TensorInfo(name: try fields.value("name"), shape: shape)
    }
    inputs = try fields.records("inputs", tensor)
    outputs = try fields.records("outputs", tensor)
  }
}

/// The lengths G, S and D, from graphs that have exactly the tensors that adaptation relies on.
struct VectorLengths {
  let gammas: Int
  let siteMeans: Int
  let embedding: Int

  init(_ graphs: PerGraph<Signature>, imageSize: Int) throws {
    let misfit = "Its graphs' tensors do not fit each other or the image size."
    let lengths = graphs.context.outputs.compactMap(\.shape.last)
    try Flaw.unless(lengths.count == 4, misfit)
    (gammas, siteMeans, embedding) = (lengths[0], lengths[1], lengths[3])

    func vectors(_ lengths: KeyValuePairs<String, Int>) -> [TensorInfo] {
      lengths.map { TensorInfo(name: $0.key, shape: [1, $0.value]) }
    }
    let image = [TensorInfo(name: "image", shape: [1, 3, imageSize, imageSize])]
    let context = Signature(
      inputs: image
        + vectors([
          "site_means": siteMeans, "class_mean": embedding,
          "site_weight": 1, "class_weight": 1, "strength": 1,
        ]),
      outputs: vectors([
        "gammas": gammas, "photo_means": siteMeans,
        "updated_class_mean": embedding, "embedding": embedding,
      ]))
    let inference = Signature(
      inputs: image + vectors(["gammas": gammas]), outputs: vectors(["embedding": embedding]))
    try Flaw.unless(graphs.context == context && graphs.inference == inference, misfit)
  }
}
