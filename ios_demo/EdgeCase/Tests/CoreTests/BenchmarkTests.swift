import ShimEngine
import XCTest

@testable import EdgeCase

/// A device whose clock and memory move only when the engine works, so every figure is known.
struct ScriptedDevice: DeviceProbe {
  let device = BenchmarkReport.Device(
    platform: .host, name: "scripted", os: "none", cpu: "none", cores: 1)
  /// The milliseconds that each piece of work took.
  let work = Recorder<Int>()

  var uptime: Duration { .milliseconds(work.values.reduce(0, +)) }
  var thermalState: String? { work.values.isEmpty ? "nominal" : "fair" }

  /// Real inference, at 3 ms a context graph and 2 ms another.
  var engine: ShimEngine { ShimEngine { graph, _ in work.record(graph == .context ? 3 : 2) } }

  func memory() -> (current: Int, peak: Int) { (5_000_000, 1_000_000 * work.values.count) }
}

/// Takes 100 ms to compile, if its cache does not have the model.
private struct ScriptedCompiler: CompilingEngine {
  let name = EngineName.executorch
  let version = "1"
  let computeUnitsName = "all"
  let device: ScriptedDevice
  let caches = Recorder<URL>()
  var cache: CompiledModelCache

  func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    caches.record(cache.folder)
    if !Disk.exists(cache.folder) { device.work.record(100) }
    try Disk.createPrivateFolder(cache.folder)
    return try await device.engine.load(files)
  }

  func neuralEngineShare(_ files: ModelFiles) -> Double? { 0.75 }
}

final class BenchmarkTests: XCTestCase {
  func testItMeasuresWhatItSays() async throws {
    let device = ScriptedDevice()
    let compiler = ScriptedCompiler(
      device: device, cache: CompiledModelCache(folder: try Fixtures.url("bundle")))
    let report = try await Benchmark(
      folder: Fixtures.url("bundle"), probe: device, photoCounts: [10, 15]
    )
    .run(on: [device.engine, compiler])

    let (plain, compiled) = (report.runs[0], report.runs[1])
    XCTAssertEqual([plain.firstLoadMs, plain.loadMs], [nil, 7])
    XCTAssertEqual([compiled.firstLoadMs, compiled.loadMs], [107, 7])
    // The samples have 10 and 12 photos, at 3 ms each. Then every photo takes 2 ms.
    XCTAssertEqual(plain.adaptation.map(\.ms), [50, 66])
    XCTAssertEqual(plain.adaptation.map(\.classes), [2, 3])
    XCTAssertEqual([plain.prediction.medianMs, plain.prediction.p90Ms], [2, 2])
    XCTAssertEqual(plain.prediction.runs, 50)
    XCTAssertEqual(plain.memoryBeforeMb, 5)
    XCTAssertEqual(plain.adaptation[0].peakMemoryMb, Double(3 + 20))
    // Each run has the same work, but for the second's compiling and its first load.
    XCTAssertEqual(compiled.peakMemoryMb, 2 * plain.peakMemoryMb + 1 + 3)
    try await assertTimes(XCTUnwrap(plain.finding))
    XCTAssertEqual([plain.thermal?.before, plain.thermal?.after], ["nominal", "fair"])
    XCTAssertEqual([plain.neuralEngineShare, compiled.neuralEngineShare], [nil, 0.75])
    XCTAssertEqual(compiler.caches.values.map(Disk.exists), [false, false, false, false])
    XCTAssertTrue(plain.parity.passed)
    XCTAssertTrue(String(decoding: try report.json(), as: UTF8.self).contains("\"passes\" : null"))
    try report.json().write(to: Fixtures.written("benchmark.json"))
  }

  func testParityFailsWhenAnyOutputIsOff() async throws {
    let reference = try Reference(Fixtures.manifest(), folder: Fixtures.url("bundle"))
    func check(_ graph: Graph, _ output: Int, times factor: Float) async throws -> ReferenceCheck {
      let engine = ShimEngine { if $0 == graph { $1[output] = $1[output].map { $0 * factor } } }
      return try await reference.check(Fixtures.bundle(engine: engine))
    }
    for (graph, output) in (0..<4).map({ (Graph.context, $0) }) + [
      (.inference, 0), (.inference, 1), (.cells, 0),
    ] {
      let off = try await check(graph, output, times: 1.01)
      assertClose([off.error ?? .nan], [0.01], within: 1e-3)
      XCTAssertFalse(off.passed)
    }
    let broken = try await check(.context, 1, times: .nan)
    XCTAssertFalse(broken.passed)
    XCTAssertTrue(
      String(decoding: try JSONEncoder().encode(broken), as: UTF8.self).contains("\"error\":null"))
  }

  func testPercentilesAreByNearestRank() {
    for (count, median, p90) in [(50, 25.5, 45.0), (1, 1, 1), (11, 6, 10)] {
      let time = BenchmarkReport.PredictionTime(times: (1...count).reversed().map { Double($0) })
      XCTAssertEqual([time.medianMs, time.p90Ms], [median, p90])
    }
  }

  func testContextsHaveTheHostBenchmarksClasses() {
    for (photos, classes) in [2: 2, 10: 2, 50: 10, 200: 20, 1000: 100] {
      let context = GeneratedPhotos.context(count: photos, side: 32)
      XCTAssertEqual(
        context.values.map(\.count), Array(repeating: photos / classes, count: classes))
    }
  }

  func testBadSettingsAreRefused() async throws {
    let (folder, device) = (try Fixtures.url("bundle"), ScriptedDevice())
    for (counts, error) in [
      ([], "InvalidInput"), ([10, 1], "InvalidInput"), ([10_001], "LimitExceeded"),
    ] {
      await assertThrows(error) {
        try Benchmark(folder: folder, probe: device, photoCounts: counts)
      }
    }
    await assertThrows("InvalidInput") {
      try await Benchmark(folder: folder, probe: device).run(on: [])
    }
  }

  private func assertTimes(_ finding: BenchmarkReport.FindingTime) async throws {
    let (counting, frame) = (try await CountingBundle(), try GeneratedFrames.query())
    let profile = try await counting.bundle.adapt(
      GeneratedFrames.context, options: AdaptationOptions(find: true))
    let search = try await counting.runs {
      assertEqual(try await profile.find(frame).count, finding.found)
    }
    XCTAssertEqual(finding.find.medianMs, 2 * Double(search.count))
    var tracker = Tracker(profile)
    let clip = try await counting.runs { for _ in 0..<60 { _ = try await tracker.update(frame) } }
    XCTAssertEqual(finding.trackerMs, 2 * Double(clip.count) / 60)
  }
}
