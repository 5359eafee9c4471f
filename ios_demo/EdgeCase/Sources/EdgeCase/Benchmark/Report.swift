import Foundation

/// One benchmark of one bundle on one device. The host benchmark and Android write the same JSON.
///
/// Times are in milliseconds, and memory in units of 10⁶ bytes.
public struct BenchmarkReport: Encodable, Sendable {
  /// Where the benchmark ran.
  public struct Device: Encodable, Sendable {
    public enum Platform: String, Encodable, Sendable { case host, ios }

    public let platform: Platform
    public let name: String
    public let os: String
    public let cpu: String
    public let cores: Int

    public init(platform: Platform, name: String, os: String, cpu: String, cores: Int) {
      self.platform = platform
      self.name = name
      self.os = os
      self.cpu = cpu
      self.cores = cores
    }
  }

  /// What was measured, from the bundle's manifest.
  public struct Model: Encodable, Sendable {
    public let identity: String
    public let backbone: String
    public let size: Int
    /// Nil if the gammas came from a sample.
    public let passes: Int?
    public let head: HeadName

    private enum CodingKeys: CodingKey { case identity, backbone, size, passes, head }

    public func encode(to encoder: any Encoder) throws {
      var container = encoder.container(keyedBy: CodingKeys.self)
      try container.encode(identity, forKey: .identity)
      try container.encode(backbone, forKey: .backbone)
      try container.encode(size, forKey: .size)
      try container.encode(passes, forKey: .passes)  // As null for a sample.
      try container.encode(head, forKey: .head)
    }
  }

  /// One adaptation on generated pixels that are already at size, fitting the head included.
  public struct AdaptationTime: Encodable, Sendable {
    public let photos: Int
    public let classes: Int
    public let ms: Double
    /// The process's peak so far.
    public let peakMemoryMb: Double
  }

  /// From pixels at size to an answer, after a warm-up.
  public struct PredictionTime: Encodable, Sendable {
    public let medianMs: Double
    /// By nearest rank.
    public let p90Ms: Double
    public let runs: Int

    init(times: [Double]) {
      let sorted = times.sorted()
      runs = sorted.count
      medianMs = sorted.median
      p90Ms = sorted[(9 * runs + 9) / 10 - 1]
    }
  }

  /// On a generated frame of 640 × 480 pixels with one taught thing in it.
  public struct FindingTime: Encodable, Sendable {
    /// From the frame's pixels to what is in it.
    public let find: PredictionTime
    /// The mean over 60 updates of a new tracker with that frame, its searches included.
    public let trackerMs: Double
    /// How many things `find` gave. Unless that is 1, the times are not those of the usual case.
    public let found: Int
  }

  /// The platform's own names for its thermal state.
  public struct Thermal: Encodable, Sendable {
    public let before: String
    public let after: String
  }

  /// One engine at one precision.
  public struct Run: Encodable, Sendable {
    public let engine: EngineName
    public let precision: Precision
    public let runtimeVersion: String
    public let computeUnits: String?
    /// The share of the graphs' operations that is planned, not measured, for the Neural Engine.
    public let neuralEngineShare: Double?
    public let fileBytes: Int
    /// Checking the hashes, loading, and one call of each graph.
    public let loadMs: Double
    /// The same when Core ML must first compile.
    public let firstLoadMs: Double?
    public let adaptation: [AdaptationTime]
    public let prediction: PredictionTime
    /// Nil if the bundle cannot find.
    public let finding: FindingTime?
    /// What the process used before the load.
    public let memoryBeforeMb: Double
    /// The process's peak so far, which includes the runs before this one.
    public let peakMemoryMb: Double
    public let thermal: Thermal?
    public let parity: ReferenceCheck
  }

  private let format = "edge-case-benchmark"
  private let formatVersion = 1
  public let device: Device
  public let model: Model
  public let runs: [Run]

  public func json() throws -> Data {
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    encoder.outputFormatting = [.prettyPrinted, .sortedKeys]
    return try encoder.encode(self)
  }
}
