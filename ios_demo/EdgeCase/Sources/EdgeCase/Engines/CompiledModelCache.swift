import Foundation

/// A folder of compiled models, each named by the hash of its source so that none is ever stale.
public struct CompiledModelCache: Sendable {
  public let folder: URL

  public init(folder: URL) { self.folder = folder }

  /// The compiled form of a graph's package. Two graphs in one package share it.
  ///
  /// - Parameter compile: Called if there is none yet. Its result is moved into the cache.
  func compiled(
    _ graph: Graph, of files: ModelFiles, compile: (URL) async throws -> URL
  ) async throws -> URL {
    let kept = url(of: graph, in: files)
    if Disk.exists(kept) { return kept }
    let fresh = try await compile(files.url(of: graph))
    // The first move may be a copy between volumes, so only the second makes the model visible.
    let draft = Atomic.draft(beside: kept)
    defer { for leftover in [fresh, draft] { try? FileManager.default.removeItem(at: leftover) } }
    try Disk.attempt("write", kept) {
      try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
      try FileManager.default.moveItem(at: fresh, to: draft)
      // Another task may have been quicker, and its result is as good.
      guard rename(draft.path, kept.path) == 0 || errno == ENOTEMPTY || errno == EEXIST else {
        throw Disk.lastSystemError()
      }
    }
    return kept
  }

  /// Makes the next load compile again.
  func discard(_ graph: Graph, of files: ModelFiles) {
    try? FileManager.default.removeItem(at: url(of: graph, in: files))
  }

  private func url(of graph: Graph, in files: ModelFiles) -> URL {
    folder.appendingPathComponent("\(files.fingerprint(of: graph)).mlmodelc", isDirectory: true)
  }
}
