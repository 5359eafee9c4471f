import EdgeCase
import Foundation
import Observation

/// The user's library, as the screens see it. It names no Apple framework, so Linux tests it.
@MainActor @Observable
final class ObjectsModel {
  struct Object: Identifiable, Equatable {
    let label: String
    let photoCount: Int

    var id: String { label }
  }

  struct Problem {
    let message: String
    /// Whether opening again with `repair` may help.
    var isDamage = false
  }

  /// An object that is being taught, and is not in the library yet.
  struct Lesson {
    var label = ""
    var photos: [Photo] = []
  }

  private(set) var objects: [Object] = []
  private(set) var isOpen = false
  /// From 0 to 1 while the library is opening or being edited, and otherwise nil.
  private(set) var progress: Double?
  /// What the camera shows, or nil for "unknown".
  private(set) var answer: String?
  /// Why the last frame got no answer.
  private(set) var recognitionProblem: String?
  /// Set if this device's usual processors failed their check.
  private(set) var deviceNote: String?
  var lesson: Lesson?
  var problem: Problem?

  var canEdit: Bool { isOpen && progress == nil }

  private let loadBundle: @Sendable () async throws -> ModelBundle
  private let folder: @Sendable () throws -> URL
  @ObservationIgnored private var bundle: ModelBundle?
  @ObservationIgnored private var library: Library?
  @ObservationIgnored private var work: Task<Void, any Error>?

  init(
    bundle: @escaping @Sendable () async throws -> ModelBundle,
    folder: @escaping @Sendable () throws -> URL
  ) {
    self.loadBundle = bundle
    self.folder = folder
  }

  /// - Parameter repair: Set damaged photos aside, and take back those that the index has lost.
  func open(repair: Bool = false) async {
    await perform { [self] progress in
      let bundle = if let loaded = self.bundle { loaded } else { try await loadBundle() }
      self.bundle = bundle
      if let check = bundle.deviceCheck, let first = check.rejected.first {
        deviceNote =
          "The model runs on \(check.computeUnits), since it failed on \(first.computeUnits). "
          + first.reason
      }
      library = try await Library(
        folder: folder(), bundle: bundle, dropDamaged: repair, recover: repair, progress: progress)
      isOpen = true
    }
  }

  /// Adds the lesson to the library. If that fails or is cancelled, its photos are still there.
  func learn() async {
    guard let library, let lesson else { return }
    let label = lesson.label.trimmingCharacters(in: .whitespacesAndNewlines)
    await perform { [self] progress in
      try await library.add(label, photos: lesson.photos, progress: progress)
      self.lesson = nil
    }
  }

  func remove(_ label: String) async {
    guard let library else { return }
    await perform { try await library.remove(label, progress: $0) }
  }

  func rename(_ label: String, to newLabel: String) async {
    guard let library else { return }
    await perform { try await library.rename(label, to: newLabel, progress: $0) }
  }

  func cancelEdit() { work?.cancel() }

  /// Keeps `answer` up to date until the task is cancelled or there are no more frames. After an
  /// error it shows no answer, and goes on to the next frame.
  func recognise(
    pauseAfterError pause: Duration = .milliseconds(500),
    frames nextFrame: @Sendable () async throws -> Photo?
  ) async {
    guard let library else { return }
    var steady = SteadyAnswer()
    (answer, recognitionProblem) = (nil, nil)
    while !Task.isCancelled {
      do {
        guard let frame = try await nextFrame() else { break }
        steady.update(with: try await library.predict(frame))
        // Each assignment draws the screen again.
        if answer != steady.label || recognitionProblem != nil {
          (answer, recognitionProblem) = (steady.label, nil)
        }
      } catch {
        if Task.isCancelled { break }
        (steady, answer, recognitionProblem) = (SteadyAnswer(), nil, error.localizedDescription)
        try? await Task.sleep(for: pause)
      }
    }
    if Task.isCancelled { (answer, recognitionProblem) = (nil, nil) }
  }

  func report(_ error: any Error) {
    if error is CancellationError { return }
    problem = Problem(message: error.localizedDescription)
    if case EdgeCaseError.damagedFile = error { problem?.isDamage = bundle != nil }
  }

  private func perform(
    _ edit: @escaping @MainActor (@escaping AdaptationProgress.Handler) async throws -> Void
  ) async {
    guard work == nil else { return }
    let (updates, sink) = AsyncStream.makeStream(
      of: AdaptationProgress.self, bufferingPolicy: .bufferingNewest(1))
    let task = Task {
      defer { sink.finish() }
      try await edit { sink.yield($0) }
    }
    (work, progress) = (task, 0)
    for await update in updates { progress = update.fraction }
    if case .failure(let error) = await task.result { report(error) }

    let profile = await library?.profile
    let counts = profile?.photoCounts ?? [:]
    objects = counts.map { Object(label: $0.key, photoCount: $0.value) }
      .sorted { $0.label.localizedStandardCompare($1.label) == .orderedAscending }
    (work, progress) = (nil, nil)
  }
}
