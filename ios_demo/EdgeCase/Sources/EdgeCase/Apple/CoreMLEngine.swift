#if canImport(CoreML)
// The iOS 18 SDK does not yet say which of Core ML's classes are Sendable.
@preconcurrency import CoreML
import Foundation

/// Core ML. It compiles a bundle's packages on first use, and keeps the result.
public struct CoreMLEngine: CompilingEngine {
  /// The processors that Core ML may choose from. None of these forces one.
  public enum ComputeUnits: String, CaseIterable, Sendable {
    case all, cpuAndNeuralEngine, cpuAndGPU, cpuOnly
  }

  public let name = EngineName.coreml
  public var computeUnits: ComputeUnits
  public var cache: CompiledModelCache

  /// Core ML is part of the system.
  public var version: String { ProcessInfo.processInfo.operatingSystemVersionString }
  public var computeUnitsName: String { computeUnits.rawValue }

  /// None of them uses a processor that `computeUnits` leaves out.
  public var fallbacks: [any CompilingEngine] {
    let fewer: [ComputeUnits] =
      switch computeUnits {
      case .all: [.cpuAndNeuralEngine, .cpuAndGPU, .cpuOnly]
      case .cpuAndNeuralEngine, .cpuAndGPU: [.cpuOnly]
      case .cpuOnly: []
      }
    return fewer.map { CoreMLEngine(computeUnits: $0, cache: cache) }
  }

  /// - Parameter computeUnits: The default leaves out the GPU, which iOS denies to an app in the
  ///   background.
  public init(
    computeUnits: ComputeUnits = .cpuAndNeuralEngine, cache: CompiledModelCache = .standard
  ) {
    self.computeUnits = computeUnits
    self.cache = cache
  }

  public func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    var models: [Graph: MLModel] = [:]
    for graph in files.graphs { models[graph] = try await model(graph, of: files) }
    return CoreMLGraphs(models: models, signatures: files.signatures)
  }

  public func neuralEngineShare(_ files: ModelFiles) async throws -> Double? {
    guard #available(iOS 17.4, macOS 14.4, *) else { return nil }
    var (planned, total) = (0, 0)
    for graph in files.signatures.held {
      let configuration = try self.configuration(graph, of: files)
      let plan = try await MLComputePlan.load(
        contentsOf: compiled(graph, of: files), configuration: configuration)
      guard case .program(let program) = plan.modelStructure,
        let function = program.functions[files.function(of: graph) ?? "main"]
      else { return nil }
      for operation in function.block.operations {
        // A constant runs nowhere.
        guard let device = plan.deviceUsage(for: operation)?.preferred else { continue }
        total += 1
        if case .neuralEngine = device { planned += 1 }
      }
    }
    return total == 0 ? nil : Double(planned) / Double(total)
  }

  private func model(_ graph: Graph, of files: ModelFiles) async throws -> MLModel {
    let configuration = try self.configuration(graph, of: files)
    let url = try await compiled(graph, of: files)
    try Task.checkCancellation()
    do {
      return try await MLModel.load(contentsOf: url, configuration: configuration)
    } catch {
      // Otherwise a damaged cache would fail at every launch.
      cache.discard(graph, of: files)
      throw error
    }
  }

  private func compiled(_ graph: Graph, of files: ModelFiles) async throws -> URL {
    try await cache.compiled(graph, of: files) { try await MLModel.compileModel(at: $0) }
  }

  private func configuration(_ graph: Graph, of files: ModelFiles) throws -> MLModelConfiguration {
    let configuration = MLModelConfiguration()
    switch computeUnits {
    case .all: configuration.computeUnits = .all
    case .cpuAndNeuralEngine: configuration.computeUnits = .cpuAndNeuralEngine
    case .cpuAndGPU: configuration.computeUnits = .cpuAndGPU
    case .cpuOnly: configuration.computeUnits = .cpuOnly
    }
    if let function = files.function(of: graph) {
      guard #available(iOS 18, macOS 15, *) else {
        throw EdgeCaseError.engineUnavailable(
          "This bundle has its graphs in one package, which needs iOS 18 or macOS 15. "
            + "Export it with `--ios 16`.")
      }
      configuration.functionName = function
    }
    return configuration
  }
}

extension CompiledModelCache {
  /// In the app's Caches folder, which is not backed up and which the system empties at need.
  public static let standard = CompiledModelCache(
    folder: URL.cachesDirectory.appendingPathComponent("EdgeCase/CompiledModels"))
}

extension ModelBundle {
  /// Checks the bundle in `folder` against its hashes, and loads it on Core ML.
  public init(folder: URL, precision: Precision? = nil) async throws {
    try await self.init(folder: folder, engine: CoreMLEngine(), precision: precision)
  }
}

private struct CoreMLGraphs: LoadedGraphs {
  let models: [Graph: MLModel]
  let signatures: PerGraph<Signature>

  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    guard let model = models[graph] else {
      throw EdgeCaseError.engineFailure("The \(graph) graph is not loaded.")
    }
    // Without a pool, every photo's arrays would stay until the task next suspends.
    return try autoreleasepool {
      var features: [String: Any] = [:]
      for (tensor, values) in zip(signatures[graph].inputs, inputs) {
        let array = MLMultiArray(MLShapedArray<Float>(scalars: values, shape: tensor.shape))
        features[tensor.name] = MLFeatureValue(multiArray: array)
      }
      let outputs = try model.prediction(
        from: MLDictionaryFeatureProvider(dictionary: features))
      return try signatures[graph].outputs.map { try Self.values(of: $0, in: outputs) }
    }
  }

  private static func values(of tensor: TensorInfo, in outputs: any MLFeatureProvider) throws
    -> [Float]
  {
    guard let array = outputs.featureValue(for: tensor.name)?.multiArrayValue,
      array.dataType == .float32
    else { return [] }
    let layout = StridedLayout(
      shape: array.shape.map(\.intValue), strides: array.strides.map(\.intValue))
    return try array.withUnsafeBufferPointer(ofType: Float.self) { try layout.gather(from: $0) }
  }
}
#endif
