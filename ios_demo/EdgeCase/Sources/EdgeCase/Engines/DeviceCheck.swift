import Foundation

/// Which processors reproduce a model's reference vectors on this device.
///
/// The Neural Engine approximates some functions and never outputs NaN, so a model can go wrong
/// there with no sign in any one output.
public struct DeviceCheck: Codable, Equatable, Sendable {
  /// Processors that were tried and passed over.
  public struct Rejection: Codable, Equatable, Sendable {
    public let computeUnits: String
    public let reason: String
  }

  /// The processors in use.
  public let computeUnits: String
  /// Empty if those that were asked for passed.
  public let rejected: [Rejection]
}

/// Loads a model on the first processors that pass, and keeps the verdict for later loads.
struct DeviceChecker: Sendable {
  private static let verdictBytes = 1 << 16

  let files: ModelFiles
  let reference: Reference

  func load(on engine: any CompilingEngine) async throws -> (graphs: Graphs, check: DeviceCheck) {
    let (candidates, url) = ([engine] + engine.fallbacks, verdictURL(for: engine))
    if let known = Self.verdict(at: url),
      let chosen = candidates.first(where: { $0.computeUnitsName == known.computeUnits })
    {
      do {
        return (try await Graphs(loading: files, on: chosen), known)
      } catch EdgeCaseError.engineFailure {
        // What passed once does not load now, so the search starts again.
      }
    }

    var rejected: [DeviceCheck.Rejection] = []
    // Wrong outputs will be wrong again, but an error may be gone by the next load.
    var isLasting = true
    for candidate in candidates {
      let reason: String
      do {
        let graphs = try await Graphs(loading: files, on: candidate)
        let result = try await reference.check(graphs, tolerance: files.format.tolerance)
        if result.passed {
          let check = DeviceCheck(computeUnits: candidate.computeUnitsName, rejected: rejected)
          // A verdict that cannot be stored costs only another check.
          if isLasting { try? Atomic.write(JSONEncoder().encode(check), to: url) }
          return (graphs, check)
        }
        reason = result.description
      } catch EdgeCaseError.engineFailure(let message) {
        (reason, isLasting) = (message, false)
      }
      rejected.append(.init(computeUnits: candidate.computeUnitsName, reason: reason))
    }
    throw EdgeCaseError.engineFailure(
      "This device does not reproduce the model's outputs. "
        + rejected.map { "On \($0.computeUnits): \($0.reason)" }.joined(separator: " "))
  }

  /// A verdict holds for one model, one version of the system and one choice of processors.
  private func verdictURL(for engine: any CompilingEngine) -> URL {
    let facts =
      files.signatures.held.map(files.fingerprint) + [engine.version, engine.computeUnitsName]
    let name = Sha256.of(Data(facts.joined(separator: "\n").utf8))
    return engine.cache.folder.appendingPathComponent("\(name).json")
  }

  private static func verdict(at url: URL) -> DeviceCheck? {
    try? JSON.decode(DeviceCheck.self, from: Disk.read(url, limit: verdictBytes))
  }
}
