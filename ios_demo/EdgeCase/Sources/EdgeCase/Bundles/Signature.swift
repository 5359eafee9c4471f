/// One of a bundle's graphs.
public enum Graph: String, CaseIterable, Sendable {
  case context, inference, cells

  /// The graphs that every bundle has. Only finding needs `cells`.
  public static let required = [context, inference]

  /// Its inputs, in the order that this package handles them. A ``Signature`` has the engine's.
  var inputNames: [String] {
    switch self {
    case .context: ["image", "site_means", "class_mean", "site_weight", "class_weight", "strength"]
    case .inference: ["image", "gammas"]
    case .cells: ["image"]
    }
  }
}

/// A value for each of a bundle's graphs.
public struct PerGraph<Value> {
  public let context: Value
  public let inference: Value
  public let cells: Value?

  /// The graphs that have a value.
  public var held: [Graph] { cells == nil ? Graph.required : Graph.allCases }

  public init(context: Value, inference: Value, cells: Value? = nil) {
    self.context = context
    self.inference = inference
    self.cells = cells
  }

  /// The graph must be among those that are ``held``.
  public subscript(graph: Graph) -> Value {
    switch (graph, cells) {
    case (.context, _): context
    case (.inference, _): inference
    case (.cells, let cells?): cells
    case (.cells, nil): preconditionFailure("This bundle has no graph for cells.")
    }
  }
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

/// The frame's side in pixels, the grid's side in cells, and the lengths of a cell and the maxima.
struct CellSizes {
  let frame: Int
  let grid: Int
  let channels: Int
  let maxima: Int

  init?(_ graphs: PerGraph<Signature>) {
    guard let cells = graphs.cells else { return nil }
    maxima = graphs.inference.outputs["maxima"]?.shape.last ?? 0
    let shape = cells.outputs["cells"]?.shape ?? []
    frame = cells.inputs["image"]?.shape.last ?? 0
    (grid, channels) = (shape.last ?? 0, shape.dropFirst().first ?? 0)
  }

  /// Checks the sizes, and gives the shapes of the graph's tensors.
  fileprivate func shapes(_ misfit: String) throws -> [String: [Int]] {
    let isPlausible = 0 < grid && grid <= frame && frame <= 2 * Limits.imageSizes.upperBound
    try Flaw.unless(
      isPlausible && [channels, maxima].allSatisfy { $0 > 0 && $0 <= Int32.max }, misfit)
    return ["image": [1, 3, frame, frame], "cells": [1, channels, grid, grid]]
  }
}

extension PerGraph<Signature> {
  /// Those that this package reads, in its own order. Only finding needs `maxima`.
  func outputNames(of graph: Graph) -> [String] {
    switch graph {
    case .context: ["gammas", "photo_means", "updated_class_mean", "embedding"]
    case .inference: cells == nil ? ["embedding"] : ["embedding", "maxima"]
    case .cells: ["cells"]
    }
  }

  /// Requires the tensors that adaptation relies on, and no input that it could not supply.
  func validate(imageSize: Int) throws {
    let lengths = VectorLengths(context)
    let (g, s, d) = (lengths.gammas, lengths.siteMeans, lengths.embedding)
    var vectors = [
      "image": [1, 3, imageSize, imageSize], "gammas": [1, g],
      "site_means": [1, s], "photo_means": [1, s],
      "class_mean": [1, d], "updated_class_mean": [1, d], "embedding": [1, d],
      "site_weight": [1, 1], "class_weight": [1, 1], "strength": [1, 1],
    ]
    let misfit = "Its graphs' tensors do not fit each other or the image size."
    // The upper bound keeps every product of a length and a count within an Int.
    try Flaw.unless([g, s, d].allSatisfy { $0 > 0 && $0 <= Int32.max }, misfit)
    let sizes = CellSizes(self)
    vectors["maxima"] = sizes.map { [1, $0.maxima] }
    for graph in held {
      let shapes = try graph == .cells ? sizes?.shapes(misfit) ?? [:] : vectors
      let (inputs, outputs) = (self[graph].inputs, self[graph].outputs)
      if let unknown = inputs.first(where: { !graph.inputNames.contains($0.name) }) {
        throw Flaw("Its \(graph) graph has the unknown input '\(unknown.name)'.")
      }
      try Flaw.unless(graph.inputNames.allSatisfy { inputs[$0]?.shape == shapes[$0] }, misfit)
      let read = outputNames(of: graph)
      try Flaw.unless(read.allSatisfy { outputs[$0]?.shape == shapes[$0] }, misfit)
    }
  }
}
