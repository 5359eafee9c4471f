import Foundation

/// A folder of compiled models, each named by the hash of its source so that none is ever stale.
///
/// It is the compiled model that runs, so each is kept with a hash of its own and checked before use.
public struct CompiledModelCache: Sendable {
  private static let (modelName, hashName) = ("model.mlmodelc", "sha256")

  public let folder: URL

  public init(folder: URL) { self.folder = folder }

  /// The compiled form of a graph's package. The graphs in one package share it.
  ///
  /// - Parameter compile: Called if there is no whole one yet. Its result is moved into the cache.
  func compiled(
    _ graph: Graph, of files: ModelFiles, compile: (URL) async throws -> URL
  ) async throws -> URL {
    let entry = entry(for: graph, of: files)
    let kept = entry.appendingPathComponent(Self.modelName, isDirectory: true)
    if Disk.exists(entry) {
      let hash = try? Disk.read(entry.appendingPathComponent(Self.hashName), limit: 64)
      if let hash, hash == (try? Self.hash(of: kept)) { return kept }
      discard(graph, of: files)
    }
    defer { withExtendedLifetime(files) {} }
    let fresh = try await compile(files.url(of: graph))
    // The first move may be a copy between volumes, so only the second makes the model visible.
    let draft = Atomic.draft(beside: entry)
    defer { for leftover in [fresh, draft] { try? FileManager.default.removeItem(at: leftover) } }
    try Disk.attempt("write", entry) {
      try FileManager.default.createDirectory(at: draft, withIntermediateDirectories: true)
      try Self.hash(of: fresh).write(to: draft.appendingPathComponent(Self.hashName))
      try FileManager.default.moveItem(at: fresh, to: draft.appendingPathComponent(Self.modelName))
      // Another task may have been quicker, and its result is as good.
      guard rename(draft.path, entry.path) == 0 || errno == ENOTEMPTY || errno == EEXIST else {
        throw Disk.lastSystemError()
      }
    }
    return kept
  }

  /// Makes the next load compile again.
  func discard(_ graph: Graph, of files: ModelFiles) {
    try? FileManager.default.removeItem(at: entry(for: graph, of: files))
  }

  private func entry(for graph: Graph, of files: ModelFiles) -> URL {
    folder.appendingPathComponent(files.fingerprint(of: graph), isDirectory: true)
  }

  /// A hash of the names and contents of all files in a compiled model.
  private static func hash(of model: URL) throws -> Data {
    var listing = ""
    for path in try FileManager.default.subpathsOfDirectory(atPath: model.path).sorted() {
      let url = model.appendingPathComponent(path)
      if try url.resourceValues(forKeys: [.isDirectoryKey]).isDirectory == true { continue }
      listing += "\(try Sha256.ofFile(url)) \(path)\n"
    }
    return Data(Sha256.of(Data(listing.utf8)).utf8)
  }
}
