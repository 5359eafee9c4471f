import Foundation

/// A library's objects at one commit, and the profile that goes with them.
struct LibraryState {
  /// How the index began, by which a later commit is noticed.
  let head: Data?
  let objects: LibraryIndex.Objects
  /// Nil if there are no objects.
  let profile: Profile?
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
    if isIndexLost || found != index.objects { stored = nil }
    if let stored, objects == found, index.version == LibraryIndex.schema.version { return stored }

    let profile: Profile?
    do {
      profile = try await adapt(objects, progress: progress)
    } catch EdgeCaseError.damagedFile(let message) {
      // A damaged photo need not stop a whole profile from answering.
      guard let stored else { throw EdgeCaseError.damagedFile(message) }
      return stored
    }
    let unstored = LibraryState(head: head, objects: objects, profile: profile)
    guard let writer else { return unstored }
    let committed = try await unlessStorageFails {
      try writer.holding {
        if isIndexLost { try recovery?.keepDamagedIndex() } else { try writer.settle() }
        try writer.commit(
          objects, profile: profile?.data(), replacing: index, keepingSpare: recover)
        return LibraryState(head: store.head(), objects: objects, profile: profile)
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
        if let stored = try storedState(of: index, head: head) { return stored }
        let profile = try await adapt(index.objects, progress: nil)
        return LibraryState(head: head, objects: index.objects, profile: profile)
      } catch EdgeCaseError.damagedFile where store.head() != head {
        continue  // A later commit has removed a photo.
      }
    }
  }

  func adapt(_ objects: LibraryIndex.Objects, progress: AdaptationProgress.Handler?) async throws
    -> Profile?
  {
    var context: [String: [Photo]] = [:]
    for (label, files) in objects.visible {
      context[label] = files.map { file in Photo { [store] _ in try store.photo(file, of: label) } }
    }
    let profile = context.isEmpty ? nil : try await bundle.adapt(context, progress: progress)
    try Task.checkCancellation()
    return profile
  }

  /// Nil if the profile cannot be used. The photos are the source, so nothing is lost with it.
  private func storedState(of index: LibraryIndex, head: Data?) throws -> LibraryState? {
    if index.objects.visible.isEmpty {
      return LibraryState(head: head, objects: index.objects, profile: nil)
    }
    guard let file = index.profileFile else { return nil }
    do {
      return try store.read(file, limit: Limits.profileBytes) { data in
        let profile = try ProfileFile.decode(
          data, for: bundle.manifest, source: store.url(file).path)
        guard file.hasPrefix(Sha256.of(data)) else { return nil }
        return LibraryState(
          head: head, objects: index.objects, profile: Profile(profile, bundle: bundle))
      }
    } catch EdgeCaseError.modelMismatch, EdgeCaseError.damagedFile, EdgeCaseError.storageError {
      return nil
    }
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
