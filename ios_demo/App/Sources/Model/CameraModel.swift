import Foundation
import Observation

/// Whether the camera is giving frames and, if it is not, why.
@MainActor @Observable
final class CameraModel {
  enum State: Equatable {
    case off
    case running
    /// By a call, another app or heat. It resumes by itself.
    case interrupted
    case failed(String)
  }

  private(set) var state = State.off

  private let restartPause: Duration

  init(restartPause: Duration = .seconds(1)) { self.restartPause = restartPause }

  /// Keeps the camera on until the task is cancelled, and starts it again after a failure.
  ///
  /// - Parameter start: Gives the camera's states until it stops. If it throws, there is no camera
  ///   to be had, and this returns.
  func run(_ start: @Sendable () async throws -> AsyncStream<State>) async {
    do {
      while true {
        for await state in try await start() { self.state = state }
        try await Task.sleep(for: restartPause)
      }
    } catch is CancellationError {
      state = .off
    } catch {
      state = .failed(error.localizedDescription)
    }
  }
}
