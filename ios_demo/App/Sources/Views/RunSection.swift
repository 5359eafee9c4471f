import EdgeCase
import SwiftUI

/// The figures of one run of the benchmark.
struct RunSection: View {
  let run: BenchmarkReport.Run

  var body: some View {
    Section(run.computeUnits ?? run.engine.rawValue) {
      LabeledContent("Parity with PyTorch", value: run.parity.passed ? "Passed" : "Failed")
      if let first = run.firstLoadMs { figure("First load", first, "ms") }
      figure("Cached load", run.loadMs, "ms")
      ForEach(run.adaptation, id: \.photos) {
        figure("Adapting on \($0.photos) photos", $0.ms, "ms")
      }
      figure("Prediction, median", run.prediction.medianMs, "ms")
      figure("Prediction, 90th percentile", run.prediction.p90Ms, "ms")
      if let finding = run.finding {
        figure("Finding, median", finding.find.medianMs, "ms")
        figure("Tracking, mean", finding.trackerMs, "ms")
      }
      figure("Peak memory", run.peakMemoryMb, "MB")
      if let share = run.neuralEngineShare {
        figure("Planned for the Neural Engine", 100 * share, "%")
      }
      if let thermal = run.thermal {
        LabeledContent("Thermal state", value: "\(thermal.before), then \(thermal.after)")
      }
    }
  }

  private func figure(_ name: LocalizedStringKey, _ value: Double, _ unit: String) -> some View {
    let number = value.formatted(.number.precision(.fractionLength(1)))
    return LabeledContent(name, value: "\(number) \(unit)")
  }
}
