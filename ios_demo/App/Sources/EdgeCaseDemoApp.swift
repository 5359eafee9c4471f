import EdgeCase
import SwiftUI

@main
struct EdgeCaseDemoApp: App {
  /// Set by the scheme's Test action, so that no camera or second model disturbs the benchmark.
  private let hostsTests = ProcessInfo.processInfo.environment["EDGE_CASE_TEST_HOST"] != nil

  var body: some Scene {
    WindowGroup {
      if hostsTests {
        Text("Running the benchmark")
      } else {
        RootView()
      }
    }
  }
}

extension URL {
  /// Where `edge-case embed` puts the model.
  static let embeddedBundle = Bundle.main.bundleURL.appendingPathComponent("EdgeCaseBundle")
}
