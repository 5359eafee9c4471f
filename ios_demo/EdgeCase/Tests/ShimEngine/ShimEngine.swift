import EdgeCase
import Foundation

/// Real ExecuTorch inference, through the repository's `tests/shim`.
///
/// The library is opened at run time, so that the package's manifest needs no paths or flags.
package struct ShimEngine: Engine {
  /// Sees, and may change, the outputs of each call.
  package typealias Observer = @Sendable (Graph, inout [[Float]]) throws -> Void

  package let name = EngineName.executorch
  package let version = "the executorch wheel"
  private let observer: Observer

  package init(observer: @escaping Observer = { _, _ in }) { self.observer = observer }

  package func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    try ShimGraphs(files, observer: observer)
  }
}

private final class ShimGraphs: LoadedGraphs {
  private typealias Open = @convention(c) (UnsafePointer<CChar>) -> OpaquePointer?
  private typealias Close = @convention(c) (OpaquePointer) -> Void
  private typealias Run = @convention(c) (
    OpaquePointer, UnsafePointer<CChar>, UnsafePointer<Float>, Int, UnsafeMutablePointer<Float>, Int
  ) -> Int32

  private let format: Format
  private let signatures: PerGraph<Signature>
  private let observer: ShimEngine.Observer
  private let close: Close
  private let execute: Run
  private let module: OpaquePointer

  init(_ files: ModelFiles, observer: @escaping ShimEngine.Observer) throws {
    guard let path = ProcessInfo.processInfo.environment["EDGE_CASE_SHIM"],
      let library = dlopen(path, RTLD_NOW)
    else {
      throw EdgeCaseError.engineUnavailable("EDGE_CASE_SHIM does not load. Run `make test-ios`.")
    }
    let open = unsafeBitCast(dlsym(library, "shim_open"), to: Open.self)
    guard let module = open(files.url(of: .context).path) else {
      throw EdgeCaseError.engineFailure("ExecuTorch cannot load \(files.url(of: .context).path).")
    }
    (format, signatures) = (files.format, files.signatures)
    self.observer = observer
    self.module = module
    close = unsafeBitCast(dlsym(library, "shim_close"), to: Close.self)
    execute = unsafeBitCast(dlsym(library, "shim_run"), to: Run.self)
  }

  deinit { close(module) }

  func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
    let lengths = signatures[graph].outputs.map { $0.shape.reduce(1, *) }
    let (input, count) = (inputs.flatMap { $0 }, lengths.reduce(0, +))
    var output = [Float](repeating: 0, count: count)
    let method = format.entries[graph].function ?? "forward"
    let status = execute(module, method, input, input.count, &output, count)
    guard status == 0 else { throw EdgeCaseError.engineFailure("ExecuTorch gave error \(status).") }
    var rest = output[...]
    var outputs = lengths.map { length in
      defer { rest = rest.dropFirst(length) }
      return Array(rest.prefix(length))
    }
    try observer(graph, &outputs)
    return outputs
  }
}
