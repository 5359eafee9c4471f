import ShimEngine
import XCTest

@testable import EdgeCase

/// Real inference on "processors" that a test can make wrong or make fail.
private struct Processors: CompilingEngine {
  enum Fault { case wrong, notFinite, refusing, unloadable }

  let name = EngineName.executorch
  var version = "1"
  var computeUnitsName = "neural"
  var cache: CompiledModelCache
  /// The last entry is in force.
  let faults = Recorder<[String: Fault]>()
  let calls = Recorder<String>()
  let loads = Recorder<[Graph]>()

  var fallbacks: [any CompilingEngine] {
    var cpu = self
    cpu.computeUnitsName = "cpu"
    return computeUnitsName == "cpu" ? [] : [cpu]
  }

  private var fault: Fault? { faults.values.last?[computeUnitsName] }

  func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    if fault == .unloadable { throw CocoaError(.featureUnsupported) }
    loads.record(files.graphs)
    let engine = ShimEngine { _, outputs in
      calls.record(computeUnitsName)
      if fault == .refusing { throw CocoaError(.featureUnsupported) }
      if let fault { outputs[0] = outputs[0].map { $0 * (fault == .wrong ? 1.2 : .nan) } }
    }
    return try await engine.load(files)
  }

  func neuralEngineShare(_ files: ModelFiles) -> Double? { nil }

  func bundle(_ name: String = "variants/se") async throws -> ModelBundle {
    try await ModelBundle(folder: Fixtures.url(name), engine: self)
  }

  /// The processors that `body` ran a graph on.
  func used(by body: () async throws -> Any) async throws -> Set<String> {
    let earlier = calls.values.count
    _ = try await body()
    return Set(calls.values.dropFirst(earlier))
  }
}

final class DeviceCheckTests: XCTestCase {
  func testAModelIsCheckedOnceForEachSystemAndChoiceOfProcessors() async throws {
    var device = try processors([:])
    assertEqual(try await device.used { try await device.bundle() }, ["neural"])
    assertEqual(try await device.used { try await device.bundle() }, [])
    assertEqual(
      try await device.bundle().deviceCheck, DeviceCheck(computeUnits: "neural", rejected: []))

    assertEqual(try await device.used { try await device.bundle("variants/none") }, ["neural"])
    device.version = "2"
    assertEqual(try await device.used { try await device.bundle() }, ["neural"])
    device.computeUnitsName = "cpu"
    assertEqual(try await device.used { try await device.bundle() }, ["cpu"])
  }

  func testTheGraphForCellsIsCheckedOnceAndThenLoadedOnlyToFind() async throws {
    let device = try processors([:])
    _ = try await device.bundle("bundle")
    XCTAssertEqual(device.loads.values, [Graph.required, [.cells]])
    let bundle = try await device.bundle("bundle")
    _ = try await Self.adapt(bundle)
    XCTAssertEqual(device.loads.values.dropFirst(2), [Graph.required])
    _ = try await bundle.adapt(["a": Fixtures.noise(1, 2)], options: AdaptationOptions(find: true))
    XCTAssertEqual(device.loads.values.dropFirst(3), [[.cells]])
  }

  func testWrongProcessorsAreLeftReportedAndRemembered() async throws {
    for (fault, reason) in [(Processors.Fault.wrong, "off by 0.2"), (.notFinite, "not finite")] {
      let device = try processors(["neural": fault])
      let first = try await device.bundle().deviceCheck
      XCTAssertEqual(first?.computeUnits, "cpu")
      XCTAssertEqual(first?.rejected.map(\.computeUnits), ["neural"])
      XCTAssertEqual(first?.rejected.first?.reason.contains(reason), true)

      assertEqual(try await device.bundle().deviceCheck, first)
      assertEqual(try await device.used { try await Self.adapt(device.bundle()) }, ["cpu"])
    }
  }

  func testAnErrorIsNotRemembered() async throws {
    for fault in [Processors.Fault.refusing, .unloadable] {
      let device = try processors(["neural": fault])
      assertEqual(try await device.bundle().deviceCheck?.computeUnits, "cpu")
      device.faults.record([:])
      assertEqual(try await device.bundle().deviceCheck?.computeUnits, "neural")
      device.faults.record(["neural": .unloadable])
      assertEqual(try await device.bundle().deviceCheck?.computeUnits, "cpu")
    }
  }

  func testADamagedVerdictIsMadeAgain() async throws {
    let device = try processors(["neural": .wrong])
    let first = try await device.bundle().deviceCheck
    let name = try XCTUnwrap(snapshot(device.cache.folder).keys.first)
    try Data("{".utf8).write(to: device.cache.folder.appendingPathComponent(name))
    assertEqual(try await device.bundle().deviceCheck, first)
  }

  func testAModelThatIsWrongEverywhereIsRefused() async throws {
    let device = try processors(["neural": .wrong, "cpu": .notFinite])
    await assertThrows("EngineFailure", saying: "On cpu: An output is not finite") {
      try await device.bundle()
    }
  }

  func testCheckedProcessorsStandInWhileTheUsualOnesRefuse() async throws {
    let device = try processors([:])
    let bundle = try await device.bundle()
    let usual = try await Self.adapt(bundle)

    device.faults.record(["neural": .refusing, "cpu": .wrong])
    await assertThrows("EngineFailure", saying: "graph failed") { try await Self.adapt(bundle) }
    device.faults.record(["neural": .refusing])
    assertEqual(try await Self.adapt(bundle), usual)
    device.faults.record([:])
    assertEqual(try await device.used { try await Self.adapt(bundle) }, ["neural"])

    await bundle.close()
    await assertThrows("closed") { try await Self.adapt(bundle) }
  }

  func testTheBenchmarkMeasuresTheProcessorsThatItIsGiven() async throws {
    let device = try processors(["neural": .wrong])
    let report = try await Benchmark(
      folder: Fixtures.url("variants/se"), probe: ScriptedDevice(), photoCounts: [2]
    ).run(on: [device])
    XCTAssertFalse(report.runs[0].parity.passed)
    XCTAssertEqual(Set(device.calls.values), ["neural"])
  }

  private func processors(_ faults: [String: Processors.Fault]) throws -> Processors {
    let device = Processors(cache: CompiledModelCache(folder: try scratch()))
    device.faults.record(faults)
    return device
  }

  private static func adapt(_ bundle: ModelBundle) async throws -> Data {
    try await bundle.adapt(["a": Fixtures.noise(1), "b": Fixtures.noise(2)]).data()
  }
}
