import Foundation

/// An exported model, loaded on one engine. It makes and loads profiles.
///
/// This is Python's `Bundle`, a name that Foundation has taken. Any number of tasks may share one:
/// they take turns on the engine, a photo at a time. Nothing runs on the caller's actor.
public struct ModelBundle: Sendable {
  public let manifest: Manifest
  /// The format that was loaded.
  public let format: Format
  /// The processors in use, and any that failed their check. Nil for an engine that has no choice.
  public let deviceCheck: DeviceCheck?

  let graphs: Graphs
  let background: Background

  /// Checks the bundle in `folder` against its hashes, and loads it. Once this returns, the
  /// folder may be changed or deleted.
  ///
  /// The first time that a ``CompilingEngine`` loads a model on a device, it must reproduce the
  /// bundle's reference vectors. If it does not, one of its fallbacks is used from then on.
  ///
  /// - Parameter precision: By default, that of the engine's first format that the folder has.
  public init(folder: URL, engine: any Engine, precision: Precision? = nil) async throws {
    try await self.init(folder: folder, engine: engine, precision: precision, checkingDevice: true)
  }

  init(folder: URL, engine: any Engine, precision: Precision?, checkingDevice: Bool) async throws {
    manifest = try Manifest(folder: folder)
    format = try manifest.format(for: engine.name, precision: precision, in: folder)
    background = try Background(manifest, folder: folder)
    let files = try ModelFiles(verifying: format, of: manifest, in: folder)
    guard checkingDevice, let engine = engine as? any CompilingEngine else {
      (graphs, deviceCheck) = (try await Graphs(loading: files, on: engine), nil)
      return
    }
    let checker = DeviceChecker(files: files, reference: try Reference(manifest, folder: folder))
    let (graphs, check) = try await checker.load(on: engine)
    if let last = engine.fallbacks.last, last.computeUnitsName != check.computeUnits {
      await graphs.setStandby { try await checker.load(on: last).graphs }
    }
    (self.graphs, deviceCheck) = (graphs, check)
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
