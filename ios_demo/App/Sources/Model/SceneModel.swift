import EdgeCase
import Foundation
import Observation

/// What the camera shows, and the way to one chosen thing.
@MainActor @Observable
final class SceneModel {
  /// Empty with a bundle that cannot find.
  private(set) var found: [Found] = []
  /// The things in view, in an order that does not change from frame to frame.
  private(set) var names: [String] = []
  /// Why the last frame got no answer.
  private(set) var problem: String?
  /// Goes up by one for each haptic pulse.
  private(set) var pulses = 0
  /// The thing that the user is being led to.
  var target: String? {
    didSet { if target != oldValue { guide = Guide() } }
  }

  private let say: @MainActor (String) -> Void
  private let start = ContinuousClock.now
  @ObservationIgnored private var guide = Guide()

  init(say: @escaping @MainActor (String) -> Void) { self.say = say }

  /// Keeps up with the camera until the task is cancelled or there are no more frames. After an
  /// error it shows nothing, and goes on to the next frame.
  func watch(
    _ objects: ObjectsModel, pauseAfterError pause: Duration = .milliseconds(500),
    frames nextFrame: @Sendable () async throws -> Photo?
  ) async {
    guard let library = objects.library else { return }
    if !objects.objects.contains(where: { $0.label == target }) { target = nil }
    var (tracker, steady) = (Tracker(library), SteadyAnswer())
    show([], names: [])
    while !Task.isCancelled {
      do {
        guard let frame = try await nextFrame() else { break }
        if objects.canFind {
          let found = try await tracker.update(frame)
          show(found, names: found.map(\.label).sorted())
          lead()
        } else {
          steady.update(with: try await library.predict(frame))
          show([], names: steady.label.map { [$0] } ?? [])
        }
      } catch {
        if Task.isCancelled { break }
        (tracker, steady) = (Tracker(library), SteadyAnswer())
        // Silence would pass for "keep going".
        if target != nil, problem == nil { say(error.localizedDescription) }
        show([], names: [], problem: error.localizedDescription)
        try? await Task.sleep(for: pause)
      }
    }
    if Task.isCancelled { show([], names: []) }
  }

  /// Each assignment draws the screen again.
  private func show(_ found: [Found], names: [String], problem: String? = nil) {
    if self.found != found { self.found = found }
    if self.names != names { self.names = names }
    if self.problem != problem { self.problem = problem }
  }

  private func lead() {
    guard let target else { return }
    let cue = guide.update(found.first { $0.label == target }?.box, at: start.duration(to: .now))
    if let direction = cue.direction { say(direction.rawValue) }
    if cue.pulse { pulses += 1 }
  }
}
