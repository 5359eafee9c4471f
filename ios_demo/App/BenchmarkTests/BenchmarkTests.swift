import EdgeCase
import XCTest

/// The benchmark on a phone, with no one at the screen. Each test attaches its report as JSON.
///
/// Peak memory is the process's, so for one compute unit's own peak, run its test alone.
@MainActor
final class BenchmarkTests: XCTestCase {
  func testAll() async throws { try await benchmark(.all) }
  func testCPUAndNeuralEngine() async throws { try await benchmark(.cpuAndNeuralEngine) }
  func testCPUAndGPU() async throws { try await benchmark(.cpuAndGPU) }
  func testCPUOnly() async throws { try await benchmark(.cpuOnly) }

  private func benchmark(_ units: CoreMLEngine.ComputeUnits) async throws {
    let folder = Bundle.main.bundleURL.appendingPathComponent("EdgeCaseBundle")
    let report = try await Benchmark(folder: folder, probe: SystemProbe())
      .run(on: [CoreMLEngine(computeUnits: units)])

    let attachment = XCTAttachment(data: try report.json(), uniformTypeIdentifier: "public.json")
    attachment.name = "benchmark-\(units).json"
    attachment.lifetime = .keepAlways
    add(attachment)

    let parity = try XCTUnwrap(report.runs.first).parity
    XCTAssertTrue(parity.passed, "\(units) does not match PyTorch: \(parity)")
  }
}
