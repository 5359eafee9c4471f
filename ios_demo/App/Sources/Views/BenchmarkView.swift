import EdgeCase
import SwiftUI
import UIKit

/// Runs the benchmark on this phone, and shares its JSON.
struct BenchmarkView: View {
  @State private var model = BenchmarkModel(
    folder: .embeddedBundle, probe: SystemProbe(),
    writingTo: URL.temporaryDirectory.appendingPathComponent("benchmark.json"))
  /// Nil for one run on each.
  @State private var computeUnits: CoreMLEngine.ComputeUnits?
  @State private var includesLargest = false
  @State private var isRunning = false

  var body: some View {
    NavigationStack {
      Form {
        Section {
          settings.disabled(isRunning)
          Button(isRunning ? "Stop" : "Run") { isRunning.toggle() }
        } footer: {
          Text("Peak memory is the app's since launch, so it includes earlier runs and the camera.")
        }
        results
      }
      .navigationTitle("Benchmark")
    }
    .task(id: isRunning) { if isRunning { await run() } }
  }

  @ViewBuilder private var settings: some View {
    Picker("Compute units", selection: $computeUnits) {
      Text("Each in turn").tag(CoreMLEngine.ComputeUnits?.none)
      ForEach(CoreMLEngine.ComputeUnits.allCases, id: \.self) { units in
        Text(verbatim: units.rawValue).tag(Optional(units))
      }
    }
    Toggle("Also adapt on 1,000 photos", isOn: $includesLargest)
  }

  @ViewBuilder private var results: some View {
    switch model.state {
    case .idle:
      EmptyView()
    case .running(let stage):
      ProgressView(stage)
    case .failed(let message):
      Text(verbatim: message)
    case .finished(let report, let file):
      ShareLink("Share the JSON", item: file)
      ForEach(report.runs, id: \.computeUnits) { RunSection(run: $0) }
    }
  }

  private func run() async {
    UIApplication.shared.isIdleTimerDisabled = true  // Locking the screen would suspend the app.
    defer { UIApplication.shared.isIdleTimerDisabled = false }
    let chosen = computeUnits.map { [$0] } ?? CoreMLEngine.ComputeUnits.allCases
    await model.run(
      on: chosen.map { CoreMLEngine(computeUnits: $0) },
      photoCounts: Benchmark.defaultPhotoCounts + (includesLargest ? [1000] : []))
    isRunning = false
  }
}
