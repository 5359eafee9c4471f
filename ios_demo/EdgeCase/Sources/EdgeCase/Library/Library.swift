import Foundation

/// What an app uses: a person's objects on disk, to add, remove, rename and recognise.
///
/// Gammas depend on the whole context, so every edit adapts again from scratch, and nothing of a
/// removed photo stays. An edit happens entirely or not at all, even if it is cancelled or the app
/// is killed. Edits take turns, and the old profile answers until the new one is ready. Every call
/// sees the last edit of the folder, whichever `Library` or process made it.
public actor Library {
  /// Photos are kept at least this large, so that a later, larger model still has the detail.
  private static let smallestStoredSide = 224

  private let loader: LibraryLoader
  private var seen: LibraryState

  private nonisolated var store: LibraryStore { loader.store }
  private nonisolated var imageSize: Int { loader.bundle.manifest.imageSize }

  /// Opens or creates a library. If its profile is another model's, this adapts again.
  ///
  /// A library in a read-only folder opens too, and refuses only edits.
  ///
  /// - Parameters:
  ///   - dropDamaged: Set damaged photos aside until they are whole again. Otherwise, one is an error
  ///     when it is next needed.
  ///   - recover: Rebuild an index that is lost or damaged, and take back the photos that it does
  ///     not name. Those whose label is not known become the object "Recovered".
  public init(
    folder: URL, bundle: ModelBundle, dropDamaged: Bool = false, recover: Bool = false,
    progress: AdaptationProgress.Handler? = nil
  ) async throws {
    loader = LibraryLoader(store: LibraryStore(folder: folder.absoluteURL), bundle: bundle)
    seen = try await loader.open(dropDamaged: dropDamaged, recover: recover, progress: progress)
  }

  // The calls below are not isolated, so that an edit's work never holds up a prediction.

  /// The current profile. Nil while the library is empty, or if it has changed and cannot be read,
  /// in which case ``predict(_:)`` throws the reason.
  public nonisolated var profile: Profile? {
    get async { try? await current().profile }
  }

  /// The names of the profile's objects, in the order of their UTF-8 bytes.
  public nonisolated var labels: [String] {
    get async { await profile?.labels ?? [] }
  }

  /// Which object `photo` shows. To an empty library, everything is unknown.
  public nonisolated func predict(_ photo: Photo) async throws -> Prediction {
    if let profile = try await current().profile { return try await profile.predict(photo) }
    _ = try photo.square(side: imageSize)  // A bad photo is still an error.
    return Prediction(label: nil, distance: .infinity, scores: [:])
  }

  /// An object's stored photos, in the order that they were added.
  public nonisolated func photos(of label: String) async throws -> [Pixels] {
    while true {
      let state = try await current()
      do {
        return try state.objects.files(of: label).map { try store.photo($0, of: label) }
      } catch EdgeCaseError.damagedFile where store.head() != state.head {
        continue  // A later commit has removed a photo.
      }
    }
  }

  /// Teaches an object, or adds photos to one that exists.
  ///
  /// Each photo is reduced and stored before the next is asked for. A lazy sequence may thus reuse
  /// one buffer, and takes the memory of one photo.
  public nonisolated func add(
    _ label: String, photos: some Sequence<Photo>, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try Labels.check(label)
    let side = max(Self.smallestStoredSide, imageSize)
    try await edit(progress) { objects, writer in
      let classes = objects.count + (objects[label] == nil ? 1 : 0)
      try Limits.enforce("The library", has: classes, "objects", limit: Limits.classes)
      let held = objects.values.joined().count
      let added = try Context.map(photos, of: label, after: held, in: "The library") {
        try writer.put($0.square(atMost: side))
      }
      objects[label, default: []] += added
    }
  }

  /// Forgets an object, and deletes its photos. This succeeds on a full disk.
  public nonisolated func remove(
    _ label: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(isRemoval: true, progress) { objects, _ in try objects.take(label) }
  }

  /// Deletes `photos(of: label)[index]`. With an object's last photo, the object goes too.
  public nonisolated func removePhoto(
    of label: String, at index: Int, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(isRemoval: true, progress) { objects, _ in
      try objects.removePhoto(of: label, at: index)
    }
  }

  /// Gives an object a name that no other has.
  public nonisolated func rename(
    _ label: String, to newLabel: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try Labels.check(newLabel)
    try await edit(progress) { objects, _ in
      let photos = try objects.take(label)
      guard objects.updateValue(photos, forKey: newLabel) == nil else {
        throw EdgeCaseError.invalidInput(
          "The library already has an object called \(newLabel.debugDescription).")
      }
    }
  }

  private nonisolated func edit(
    isRemoval: Bool = false, _ progress: AdaptationProgress.Handler?,
    _ change: (inout LibraryIndex.Objects, LibraryWriter) throws -> Void
  ) async throws {
    let writer = try await LibraryWriter(store)
    defer { writer.finish() }
    let (old, seen) = (try writer.settle(), await seen)
    // Keep the edits of another process, or else what opening did and had no room to store.
    var objects = store.head() == seen.head ? seen.objects : old.objects
    try change(&objects, writer)
    let profile: Profile?
    do {
      // Only now, since the caller numbered the photos without those that were set aside.
      objects = try store.checked(objects, dropDamaged: false)
      profile = try await loader.adapt(objects, progress: progress)
    } catch {
      // If another process came while the app was suspended, that is why a photo is missing.
      throw try writer.holding { error }
    }
    let head = try writer.holding {
      if isRemoval {
        try writer.commitRemoval(objects, profile: profile?.data(), replacing: old)
      } else {
        try writer.commit(objects, profile: profile?.data(), replacing: old)
      }
      return store.head()
    }
    await serve(LibraryState(head: head, objects: objects, profile: profile))
  }

  private nonisolated func current() async throws -> LibraryState {
    let seen = await seen
    if store.head() == seen.head { return seen }
    let latest = try await loader.latest()
    await serve(latest)
    return latest
  }

  private func serve(_ state: LibraryState) { seen = state }
}
