import Foundation

/// A library's objects at one commit, and the profile that goes with them.
struct LibraryState {
  /// How the index began, by which a later commit is noticed.
  let head: Data?
  let objects: LibraryIndex.Objects
  /// Nil if there are no objects.
  let learned: Learned?

  var profile: Profile? { learned?.profile }
}

/// Brings a library's folder and a bundle together.
struct LibraryLoader {
  let store: LibraryStore
  let bundle: ModelBundle

  /// Creates, repairs or migrates the library as need be. What cannot be stored stays in memory.
  func open(dropDamaged: Bool, recover: Bool, progress: AdaptationProgress.Handler?) async throws
    -> LibraryState
  {
    try Disk.createPrivateFolder(store.folder)
    if try store.isNew() {
      let writer = try await LibraryWriter(store)
      defer { writer.finish() }
      // Another task may have been quicker.
      if try store.isNew() { try writer.commit([:], profile: nil, replacing: nil) }
    }
    // A library that is refused does not get so much as a lock file.
    _ = recover ? try Recovery(store).index : try store.readIndex()
    let writer = try await unlessStorageFails { try await LibraryWriter(store) }
    defer { writer?.finish() }

    let head = store.head()
    let recovery = recover ? try Recovery(store) : nil
    let index = try recovery?.index ?? store.readIndex()
    let found = try recovery?.objects() ?? index.objects
    let objects = try store.checked(found, dropDamaged: dropDamaged)
    let isIndexLost = recovery?.isIndexLost == true
    var stored = try storedState(of: index, head: head)
    let before = stored?.learned
    if isIndexLost || found != index.objects { stored = nil }
    let isOutdated = couldFind(stored) || index.version != LibraryIndex.schema.version
    if let stored, objects == found, !isOutdated { return stored }

    let learned: Learned?
    do {
      learned = try await learn(objects, before: before, progress: progress)
    } catch EdgeCaseError.damagedFile(let message) {
      // A damaged photo need not stop a whole profile from answering.
      guard let stored else { throw EdgeCaseError.damagedFile(message) }
      return stored
    }
    let unstored = LibraryState(head: head, objects: objects, learned: learned)
    guard let writer else { return unstored }
    let committed = try await unlessStorageFails {
      try writer.holding {
        if isIndexLost { try recovery?.keepDamagedIndex() } else { try writer.settle() }
        try writer.commit(
          objects, profile: learned?.profile.data(), replacing: index, keepingSpare: recover)
        return LibraryState(head: store.head(), objects: objects, learned: learned)
      }
    }
    return committed ?? unstored
  }

  /// The last commit. This waits for no edit, and writes nothing.
  func latest() async throws -> LibraryState {
    while true {
      let head = store.head()
      let index = try store.readIndex()
      do {
        let stored = try storedState(of: index, head: head)
        if let stored, !couldFind(stored) { return stored }
        let learned = try await learn(index.objects, before: stored?.learned, progress: nil)
        return LibraryState(head: head, objects: index.objects, learned: learned)
      } catch EdgeCaseError.damagedFile where store.head() != head {
        continue  // A later commit has removed a photo.
      }
    }
  }

  /// The profile of `objects`, which finds if the bundle can. Nil if there are no photos.
  func learn(
    _ objects: LibraryIndex.Objects, before: Learned?, progress: AdaptationProgress.Handler?
  ) async throws -> Learned? {
    let context = try store.context(of: objects)
    try Task.checkCancellation()
    guard !context.isEmpty else { return nil }
    try Context.checkCount(context.count)
    let learner = Learner(
      bundle: bundle, settings: AdaptationSettings(forLibraryOn: bundle.manifest))
    let ignored = store.photos(of: LibraryIndex.ignored, in: objects)
    let steps = try learner.totalSteps(for: context)
    let report: @Sendable (Int) -> Void = { [total = steps + ignored.count] in
      progress?(AdaptationProgress(done: $0, total: total))
    }
    let profile = try await learner.learn(context, before: before) { report($0.done) }
    let learned = try await Learned(context: context, profile: profile)
      .ignoring(ignored, before: before, bundle: bundle) { report(steps + $0) }
    try Task.checkCancellation()
    return learned
  }

  /// Nil if the profile cannot be used. The photos are the source, so nothing is lost with it.
  func storedState(of index: LibraryIndex, head: Data?) throws -> LibraryState? {
    let context = try store.context(of: index.objects)
    if context.isEmpty {
      return LibraryState(head: head, objects: index.objects, learned: nil)
    }
    guard let file = index.profileFile else { return nil }
    do {
      return try store.read(file, limit: Limits.profileBytes) { data in
        let profile = try ProfileFile.decode(
          data, for: bundle.manifest, source: store.url(file).path)
        let ignored = store.photos(of: LibraryIndex.ignored, in: index.objects).map(\.key)
        let (labels, classes) = try Context.indexed(context.map(\.label))
        guard file.hasPrefix(Sha256.of(data)), labels == profile.classifier.labels,
          classes == profile.classifier.examples.classes, ignored.count == profile.ignored.count
        else { return nil }
        let learned = Learned(
          context: context, profile: Profile(profile, bundle: bundle), ignored: ignored)
        return LibraryState(head: head, objects: index.objects, learned: learned)
      }
    } catch EdgeCaseError.modelMismatch, EdgeCaseError.damagedFile, EdgeCaseError.storageError {
      return nil
    }
  }

  /// Whether the bundle can find, and the profile was made with one that could not.
  private func couldFind(_ state: LibraryState?) -> Bool {
    bundle.manifest.canFind && state?.profile?.canFind == false
  }

  /// Nil if the folder is read-only or the disk is full.
  private func unlessStorageFails<Value>(_ body: () async throws -> Value) async throws -> Value? {
    do {
      return try await body()
    } catch EdgeCaseError.storageError {
      return nil
    }
  }
}
