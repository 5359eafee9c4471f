import Foundation

/// An exported model, loaded on one engine. It makes and loads profiles.
///
/// This is Python's `Bundle`, a name that Foundation has taken. Any number of tasks may share one:
/// they take turns on the engine, a photo at a time. Nothing runs on the caller's actor.
public struct ModelBundle: Sendable {
  public let manifest: Manifest
  /// The format that was loaded.
  public let format: Format

  let graphs: Graphs
  let background: Background

  /// Checks the bundle in `folder` against its hashes, and loads it. Once this returns, the
  /// folder may be changed or deleted.
  ///
  /// - Parameter precision: By default, that of the engine's first format that the folder has.
  public init(folder: URL, engine: any Engine, precision: Precision? = nil) async throws {
    manifest = try Manifest(folder: folder)
    format = try manifest.format(for: engine.name, precision: precision, in: folder)
    background = try Background(manifest, folder: folder)
    let files = try ModelFiles(verifying: format, of: manifest, in: folder)
    defer { withExtendedLifetime(files) {} }
    do {
      graphs = Graphs(try await engine.load(files), signatures: manifest.graphs)
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.engineFailure, "\(engine.name) cannot load \(folder.path)")
    }
  }

  /// Reads a profile that this model made, on any engine or device.
  public func loadProfile(from url: URL) async throws -> Profile {
    let data = try Disk.read(url, limit: Limits.profileBytes)
    return Profile(try ProfileFile.decode(data, for: manifest, source: url.path), bundle: self)
  }

  /// Reads a profile from the bytes that ``Profile/data()`` gave.
  public func loadProfile(from data: Data) async throws -> Profile {
    try Limits.enforce("The profile", has: data.count, "bytes", limit: Limits.profileBytes)
    return Profile(try ProfileFile.decode(data, for: manifest, source: "The profile"), bundle: self)
  }

  /// Frees the engine's memory now, rather than when the last profile or library goes.
  ///
  /// A graph that is running finishes first. Every later run throws ``EdgeCaseError/closed``.
  public func close() async {
    await graphs.close()
  }
}
