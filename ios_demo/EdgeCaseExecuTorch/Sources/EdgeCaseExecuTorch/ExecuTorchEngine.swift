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
  private let entries: PerGraph<Format.Entry>
  private let signatures: PerGraph<Signature>

  init(_ files: ModelFiles) throws {
    let (url, methods) = (files.url(of: .context), files.graphs.compactMap(files.function(of:)))
    guard methods.count == files.graphs.count, files.graphs.allSatisfy({ files.url(of: $0) == url })
    else { throw EdgeCaseError.engineUnavailable("The graphs must be methods of one .pte file.") }
    module = Module(filePath: url.path, loadMode: .mmap)
    (entries, signatures) = (files.format.entries, files.signatures)
    // The module holds the file open, so it can go. The method for cells loads at its first run.
    for method in Graph.required.compactMap(files.function(of:)) { try module.load(method) }
  }

  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    let tensors: [any ValueConvertible] = zip(inputs, signatures[graph].inputs).map {
      Tensor<Float>($0, shape: $1.shape)
    }
    let outputs: [Value] = try module.execute(entries[graph].function ?? "forward", tensors)
    return outputs.map { output in
      let tensor: Tensor<Float>? = output.tensor()
      return tensor?.scalars() ?? []  // A copy: the next call overwrites the tensor.
    }
  }
}
