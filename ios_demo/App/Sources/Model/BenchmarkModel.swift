import EdgeCase
import Foundation
import Observation

/// One benchmark at a time, and its report as a file to share.
@MainActor @Observable
final class BenchmarkModel {
  enum State {
    case idle
    case running(stage: String)
    case finished(BenchmarkReport, file: URL)
    case failed(String)
  }

  private(set) var state = State.idle

  private let folder: URL
  private let probe: any DeviceProbe
  private let file: URL

  init(folder: URL, probe: any DeviceProbe, writingTo file: URL) {
    self.folder = folder
    self.probe = probe
    self.file = file
  }

  /// Cancelling the task stops the benchmark.
  func run(on engines: [any Engine], photoCounts: [Int]) async {
    let (stages, sink) = AsyncStream.makeStream(of: String.self)
    state = .running(stage: "Starting")
    async let report = Self.measure(folder, probe, engines, photoCounts, file: file, stages: sink)
    for await stage in stages { state = .running(stage: stage) }
    do {
      state = .finished(try await report, file: file)
    } catch is CancellationError {
      state = .idle
    } catch {
      state = .failed(error.localizedDescription)
    }
  }

  private nonisolated static func measure(
    _ folder: URL, _ probe: any DeviceProbe, _ engines: [any Engine], _ photoCounts: [Int],
    file: URL, stages: AsyncStream<String>.Continuation
  ) async throws -> BenchmarkReport {
    defer { stages.finish() }
    let benchmark = try Benchmark(folder: folder, probe: probe, photoCounts: photoCounts)
    let report = try await benchmark.run(on: engines) { stages.yield($0) }
    try report.json().write(to: file, options: .atomic)
    return report
  }
}
