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

  private(set) var objects: [Object] = []
  private(set) var isOpen = false
  /// From 0 to 1 while the library is opening or being edited, and otherwise nil.
  private(set) var progress: Double?
  private(set) var ignoredCount = 0
  private(set) var isFilming = false
  /// What came of the last lesson, with its advice. It has been spoken.
  private(set) var outcome: String?
  /// Set if this device's usual processors failed their check.
  private(set) var deviceNote: String?
  var draft: Draft? {
    didSet { if draft != nil { outcome = nil } }
  }
  var problem: Problem?

  var canEdit: Bool { isOpen && progress == nil && !isFilming }
  var canFind: Bool { bundle?.manifest.canFind ?? false }

  private let loadBundle: @Sendable () async throws -> ModelBundle
  private let folder: @Sendable () throws -> URL
  private let say: @MainActor (String) -> Void
  @ObservationIgnored private var bundle: ModelBundle?
  @ObservationIgnored private(set) var library: Library?
  @ObservationIgnored private var work: Task<Void, any Error>?

  init(
    bundle: @escaping @Sendable () async throws -> ModelBundle,
    folder: @escaping @Sendable () throws -> URL,
    say: @escaping @MainActor (String) -> Void
  ) {
    self.loadBundle = bundle
    self.folder = folder
    self.say = say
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

  /// Adds to the draft what the camera sees while the user moves it.
  func film(
    for duration: Duration = .seconds(5), frames nextFrame: @Sendable () async throws -> Photo?
  ) async {
    guard canEdit, draft != nil else { return }
    isFilming = true
    defer { isFilming = false }
    say("Move the phone slowly around it.")
    do {
      let clip = try await Draft.film(for: duration, frames: nextFrame)
      if clip.seen > 0 { draft?.clips.append(clip) }
      say("Done. Views kept: \(clip.photos.count).")
    } catch {
      report(error)
    }
  }

  /// Adds the draft to the library. If that fails or is cancelled, its photos are still there.
  func learn() async {
    guard let library, let draft, draft.isReady else { return }
    await perform { [self] progress in
      let told = try await draft.teach(library, progress: progress)
      (self.draft, outcome) = (nil, told)
      say(told)
    }
  }

  func stopIgnoring() async {
    guard let library else { return }
    await perform { try await library.removeIgnored(progress: $0) }
  }

  /// Nil if the object's first photo is damaged, which the next edit that needs it reports.
  func thumbnail(of label: String) async -> Pixels? {
    try? await library?.thumbnail(of: label, side: 168)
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
    ignoredCount = await library?.ignoredCount ?? 0
    (work, progress) = (nil, nil)
  }
}
