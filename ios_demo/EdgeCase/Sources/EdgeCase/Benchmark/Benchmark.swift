import Foundation

/// What a benchmark reads from the device that it runs on.
public protocol DeviceProbe: Sendable {
  var device: BenchmarkReport.Device { get }
  /// The platform's own name for it, if it has one.
  var thermalState: String? { get }
  /// A clock that never goes back.
  var uptime: Duration { get }

  /// The process's use now and at its peak, in bytes.
  func memory() throws -> (current: Int, peak: Int)
}

/// Measures loading, adaptation, prediction, finding and memory by the method of the host benchmark, and
/// checks the engine's outputs against the bundle's reference vectors.
public struct Benchmark: Sendable {
  public static let defaultPhotoCounts = [10, 50, 200]

  private static let warmUpRuns = 10
  private static let timedRuns = 50
  private static let trackedFrames = 60

  private let folder: URL
  private let photoCounts: [Int]
  private let precision: Precision?
  private let probe: any DeviceProbe

  /// - Parameter photoCounts: The sizes of the contexts to adapt on. Prediction is timed on the
  ///   first one's profile.
  public init(
    folder: URL, probe: any DeviceProbe, photoCounts: [Int] = defaultPhotoCounts,
    precision: Precision? = nil
  ) throws {
    guard let most = photoCounts.max(), photoCounts.allSatisfy({ $0 >= 2 }) else {
      throw EdgeCaseError.invalidInput(
        "A benchmark needs one or more photo counts, each 2 or more, not \(photoCounts).")
    }
    try Context.checkCount(most)
    self.folder = folder
    self.probe = probe
    self.photoCounts = photoCounts
    self.precision = precision
  }

  /// Makes one run on each engine in turn.
  ///
  /// - Parameter progress: Told of each stage as it starts, on any thread.
  public func run(
    on engines: [any Engine], progress: @Sendable (String) -> Void = { _ in }
  ) async throws -> BenchmarkReport {
    guard !engines.isEmpty else { throw EdgeCaseError.invalidInput("A benchmark needs an engine.") }
    let manifest = try Manifest(folder: folder)
    var runs: [BenchmarkReport.Run] = []
    for (number, engine) in zip(1..., engines) {
      do {
        let run = try await measure(engine, manifest) {
          progress("Run \(number) of \(engines.count): \($0)")
        }
        runs.append(run)
      } catch {
        throw EdgeCaseError.wrapping(error, as: EdgeCaseError.engineFailure, "Run \(number) failed")
      }
    }
    let settings = try AdaptationSettings(AdaptationOptions(), manifest: manifest)
    let model = BenchmarkReport.Model(
      identity: manifest.identity, backbone: manifest.backbone, size: manifest.imageSize,
      passes: settings.passes, head: settings.head)
    return BenchmarkReport(device: probe.device, model: model, runs: runs)
  }

  private func measure(
    _ engine: any Engine, _ manifest: Manifest, stage: (String) -> Void
  ) async throws -> BenchmarkReport.Run {
    let format = try manifest.format(for: engine.name, precision: precision, in: folder)
    let reference = try Reference(manifest, folder: folder)
    let thermalBefore = probe.thermalState
    let memoryBefore = try probe.memory().current

    // An empty cache of its own makes the first load compile, and leaves the app's cache alone.
    let scratch = try ScratchFolder()
    defer { withExtendedLifetime(scratch) {} }
    var compiling = engine as? any CompilingEngine
    compiling?.cache = CompiledModelCache(folder: scratch.url.appendingPathComponent("cache"))
    var firstLoadMs: Double?
    if let compiling {
      stage("compiling")
      let first = try await load(compiling, reference)
      await first.bundle.close()
      firstLoadMs = first.ms
    }

    stage("loading")
    let (bundle, parity, loadMs) = try await load(compiling ?? engine, reference)
    let (adaptation, profile) = try await timeAdaptation(bundle, stage: stage)
    stage("predicting")
    let query = Photo(try GeneratedPhotos.pixels(seed: Limits.photos, side: manifest.imageSize))
    let prediction = try await time { _ = try await profile.predict(query) }
    let finding = manifest.canFind ? try await timeFinding(bundle, stage: stage) : nil
    let peak = try probe.memory().peak
    let thermal = thermalBefore.flatMap { before in
      probe.thermalState.map { BenchmarkReport.Thermal(before: before, after: $0) }
    }
    await bundle.close()

    // Planning loads the model again, so it comes after the readings.
    let share = try await compiling?.neuralEngineShare(
      ModelFiles(verifying: format, of: manifest, in: folder))
    return BenchmarkReport.Run(
      engine: format.engine, precision: format.precision, runtimeVersion: engine.version,
      computeUnits: compiling?.computeUnitsName, neuralEngineShare: share,
      fileBytes: format.files.map(\.bytes).reduce(0, +), loadMs: loadMs, firstLoadMs: firstLoadMs,
      adaptation: adaptation, prediction: prediction, finding: finding,
      memoryBeforeMb: megabytes(memoryBefore),
      peakMemoryMb: megabytes(peak), thermal: thermal, parity: parity)
  }

  private func load(
    _ engine: any Engine, _ reference: Reference
  ) async throws -> (bundle: ModelBundle, parity: ReferenceCheck, ms: Double) {
    let start = probe.uptime
    // With no fallback, so that the figures are those of the processors that the run names.
    let bundle = try await ModelBundle(
      folder: folder, engine: engine, precision: precision, checkingDevice: false)
    return (bundle, try await reference.check(bundle), milliseconds(since: start))
  }

  private func timeAdaptation(
    _ bundle: ModelBundle, stage: (String) -> Void
  ) async throws -> (times: [BenchmarkReport.AdaptationTime], first: Profile) {
    var times: [BenchmarkReport.AdaptationTime] = []
    func adapt(on count: Int) async throws -> Profile {
      stage("adapting on \(count) photos")
      let context = GeneratedPhotos.context(count: count, side: bundle.manifest.imageSize)
      let start = probe.uptime
      let profile = try await bundle.adapt(context)
      times.append(
        BenchmarkReport.AdaptationTime(
          photos: count, classes: context.count, ms: milliseconds(since: start),
          peakMemoryMb: megabytes(try probe.memory().peak)))
      return profile
    }
    let first = try await adapt(on: photoCounts[0])
    for count in photoCounts.dropFirst() { _ = try await adapt(on: count) }
    return (times, first)
  }

  private func timeFinding(
    _ bundle: ModelBundle, stage: (String) -> Void
  ) async throws -> BenchmarkReport.FindingTime {
    stage("finding")
    let profile = try await bundle.adapt(
      GeneratedFrames.context, options: AdaptationOptions(find: true))
    let frame = try GeneratedFrames.query()
    var (found, tracker) = (0, Tracker(profile))
    let find = try await time { found = try await profile.find(frame).count }
    let start = probe.uptime
    for _ in 0..<Self.trackedFrames { _ = try await tracker.update(frame) }
    return BenchmarkReport.FindingTime(
      find: find, trackerMs: milliseconds(since: start) / Double(Self.trackedFrames), found: found)
  }

  private func time(_ call: () async throws -> Void) async throws -> BenchmarkReport.PredictionTime
  {
    for _ in 0..<Self.warmUpRuns { try await call() }
    var times: [Double] = []
    for _ in 0..<Self.timedRuns {
      let start = probe.uptime
      try await call()
      times.append(milliseconds(since: start))
    }
    return BenchmarkReport.PredictionTime(times: times)
  }

  private func milliseconds(since start: Duration) -> Double {
    (probe.uptime - start) / .milliseconds(1)
  }

  private func megabytes(_ bytes: Int) -> Double { Double(bytes) / 1e6 }
}
