#if canImport(CoreML)
import XCTest

@testable import EdgeCase

/// Real Core ML, on the bundle that `EDGE_CASE_BUNDLE` names.
final class CoreMLEngineTests: XCTestCase {
  func testEveryComputeUnitMatchesPyTorch() async throws {
    let engines = CoreMLEngine.ComputeUnits.allCases.map { CoreMLEngine(computeUnits: $0) }
    let report = try await Benchmark(
      folder: bundleFolder(), probe: SystemProbe(), photoCounts: [10]
    )
    .run(on: engines)
    XCTAssertEqual(report.runs.map(\.computeUnits), engines.map(\.computeUnitsName))
    for run in report.runs {
      XCTAssertTrue(run.parity.passed, "\(run)")
      XCTAssertGreaterThan(run.peakMemoryMb, 0)
    }
  }

  func testAProfileRecognisesItsOwnPhotos() async throws {
    let bundle = try await ModelBundle(folder: bundleFolder())
    XCTAssertEqual(bundle.deviceCheck?.rejected, [])
    let context = [
      "noise": [Photo(try GeneratedPhotos.pixels(seed: 1, side: 64))],
      "red": [Photo(try Pixels(bytes: [255, 0, 0], width: 1, height: 1))],
    ]
    let profile = try await bundle.adapt(context)
    for (label, photos) in context {
      let prediction = try await profile.predict(photos[0])
      XCTAssertEqual(prediction.knownLabel, label)
    }
  }

  private func bundleFolder() throws -> URL {
    let path = ProcessInfo.processInfo.environment["EDGE_CASE_BUNDLE"]
    return URL(fileURLWithPath: try XCTUnwrap(path, "Set EDGE_CASE_BUNDLE to a Core ML bundle."))
  }
}
#endif
