import EdgeCase
@preconcurrency import ExecuTorch

/// ExecuTorch with XNNPACK, on the CPU: the same file and kernels as on Android.
///
/// The app must link with `-all_load`, or the backend and the kernels are never registered.
public struct ExecuTorchEngine: Engine {
  public let name = EngineName.executorch
  /// The runtime has no call for this. It is the branch in `Package.swift`.
  public let version = "1.5.1"

  public init() {}

  public func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    try ExecuTorchGraphs(files)
  }
}

private struct ExecuTorchGraphs: LoadedGraphs {
  private let module: Module
  private let methods: PerGraph<String>
  private let signatures: PerGraph<Signature>

  init(_ files: ModelFiles) throws {
    guard files.url(of: .context) == files.url(of: .inference),
      let context = files.function(of: .context), let inference = files.function(of: .inference)
    else { throw EdgeCaseError.engineUnavailable("Both graphs must be methods of one .pte file.") }
    module = Module(filePath: files.url(of: .context).path, loadMode: .mmap)
    methods = PerGraph(context: context, inference: inference)
    signatures = files.signatures
    // Loading both now maps all that they need, so the file can go.
    try module.load(context)
    try module.load(inference)
  }

  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    let tensors: [any ValueConvertible] = zip(inputs, signatures[graph].inputs).map {
      Tensor<Float>($0, shape: $1.shape)
    }
    let outputs: [Value] = try module.execute(methods[graph], tensors)
    return outputs.map { output in
      let tensor: Tensor<Float>? = output.tensor()
      return tensor?.scalars() ?? []  // A copy: the next call overwrites the tensor.
    }
  }
}
