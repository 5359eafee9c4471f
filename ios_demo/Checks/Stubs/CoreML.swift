@_exported import AppleFoundation

public enum MLComputeUnits: Int, Sendable { case cpuOnly, cpuAndGPU, all, cpuAndNeuralEngine }
public enum MLMultiArrayDataType: Int, Sendable { case double, float32, float16, int32 }

public protocol MLShapedArrayScalar {}
extension Float: MLShapedArrayScalar {}

public struct MLShapedArray<Scalar: MLShapedArrayScalar>: @unchecked Sendable {
  public init(scalars: some Sequence<Scalar>, shape: [Int]) {}
}

open class MLMultiArray: NSObject {
  open var dataType: MLMultiArrayDataType { fatalError() }
  open var shape: [NSNumber] { [] }
  open var strides: [NSNumber] { [] }

  public init<Scalar>(_ array: MLShapedArray<Scalar>) {}

  public func withUnsafeBufferPointer<Scalar: MLShapedArrayScalar, Result>(
    ofType type: Scalar.Type, _ body: (UnsafeBufferPointer<Scalar>) throws -> Result
  ) rethrows -> Result { fatalError() }
}

open class MLFeatureValue: NSObject {
  open var multiArrayValue: MLMultiArray? { nil }

  public init(multiArray: MLMultiArray) {}
}

public protocol MLFeatureProvider: AnyObject {
  func featureValue(for name: String) -> MLFeatureValue?
}

open class MLDictionaryFeatureProvider: NSObject, MLFeatureProvider {
  public init(dictionary: [String: Any]) throws {}

  open func featureValue(for name: String) -> MLFeatureValue? { nil }
}

open class MLModelConfiguration: NSObject {
  open var computeUnits = MLComputeUnits.all
  open var functionName: String?
}

open class MLPredictionOptions: NSObject {}

// Where Core ML has a call both with and without `async`, so does this, since Swift must choose.
open class MLModel: NSObject {
  public class func compileModel(at url: URL) throws -> URL { fatalError() }
  public class func compileModel(at url: URL) async throws -> URL { fatalError() }
  public class func load(
    contentsOf url: URL, configuration: MLModelConfiguration = MLModelConfiguration()
  ) async throws -> MLModel { fatalError() }

  open func prediction(from input: any MLFeatureProvider) throws -> any MLFeatureProvider {
    fatalError()
  }
  public func prediction(
    from input: any MLFeatureProvider, options: MLPredictionOptions = MLPredictionOptions()
  ) async throws -> any MLFeatureProvider { fatalError() }
}

public enum MLComputeDevice: Sendable {
  case cpu(any Sendable)
  case gpu(any Sendable)
  case neuralEngine(any Sendable)
}

public enum MLModelStructure: Sendable {
  public struct Program: Sendable {
    public struct Function: Sendable { public let block: Block }
    public struct Block: Sendable { public let operations: [Operation] }
    public struct Operation: Sendable {}

    public let functions: [String: Function]
  }

  case program(Program)
  case unsupported
}

public class MLComputePlan {
  public struct DeviceUsage: Sendable { public let preferred: MLComputeDevice }

  public final let modelStructure = MLModelStructure.unsupported

  public static func load(contentsOf url: URL, configuration: MLModelConfiguration) async throws
    -> MLComputePlan
  { fatalError() }

  public func deviceUsage(for operation: MLModelStructure.Program.Operation) -> DeviceUsage? { nil }
}

@available(*, unavailable)
extension MLComputePlan: Sendable {}
