import Foundation

/// What an app uses: a person's objects on disk, to add, remove, rename, recognise and find.
///
/// An edit costs what is new in it, and nothing of a removed photo stays. It happens entirely or not
/// at all, even if it is cancelled or the app is killed. Edits take turns, and the old profile
/// answers until the new one is ready. Every call sees the last edit of the folder, whichever
/// `Library` or process made it.
public actor Library {
  private let loader: LibraryLoader
  private var seen: LibraryState

  private nonisolated var store: LibraryStore { loader.store }
  private nonisolated var imageSize: Int { loader.bundle.manifest.imageSize }

  /// Opens or creates a library. This adapts if its profile is another model's, or cannot find.
  ///
  /// A library in a read-only folder opens too, and refuses only edits.
  ///
  /// - Parameters:
  ///   - codec: What writes and reads the stored photos.
  ///   - dropDamaged: Set damaged photos aside until they are whole again. Otherwise, one is an error
  ///     when it is next needed.
  ///   - recover: Rebuild an index that is lost or damaged, and take back the photos that it does
  ///     not name. Those whose label is not known become the object "Recovered".
  public init(
    folder: URL, bundle: ModelBundle, codec: (any JPEGCodec)? = systemCodec,
    dropDamaged: Bool = false, recover: Bool = false,
    progress: AdaptationProgress.Handler? = nil
  ) async throws {
    let store = LibraryStore(folder: folder.absoluteURL, photoFile: PhotoFile(codec: codec))
    loader = LibraryLoader(store: store, bundle: bundle)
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

  /// Every taught thing that is anywhere in `photo`, best first, each with its box.
  public nonisolated func find(_ photo: Photo) async throws -> [Found] {
    if let finder = try await finder() { return try await finder.find(photo) }
    _ = try photo.frame(shortSide: 1)  // A bad photo is still an error.
    return []
  }

  /// An object's stored frames, in the order that they were added.
  public nonisolated func photos(of label: String) async throws -> [Pixels] {
    try await undisturbed { try $0.objects.files(of: label).map { try store.photo($0, of: label) } }
  }

  /// The stored frames of all that is ignored, in the order that they were added.
  public nonisolated func ignored() async throws -> [Pixels] {
    let label = LibraryIndex.ignored
    return try await undisturbed {
      try $0.objects.shown(label).map { try store.photo($0.file, of: label) }
    }
  }

  /// How many frames ``ignored()`` has, without reading them.
  public nonisolated var ignoredCount: Int {
    get async { (try? await current().objects.shown(LibraryIndex.ignored).count) ?? 0 }
  }

  /// Where the object is in each of `photos(of: label)`: as given, or else as learned. A library
  /// that cannot find learns none.
  public nonisolated func boxes(of label: String) async throws -> [Box?] {
    let state = try await current()
    _ = try state.objects.files(of: label)
    return zip(state.learned?.context ?? [], state.learned?.boxes ?? [])
      .filter { $0.0.label == label }.map(\.1)
  }

  /// A square picture of an object, cut from its first photo.
  public nonisolated func thumbnail(of label: String, side: Int) async throws -> Pixels {
    guard Limits.imageSizes.contains(side) else {
      throw EdgeCaseError.invalidInput(
        "A thumbnail's side must be in \(Limits.imageSizes), not \(side).")
    }
    return try await undisturbed { state in
      let pixels = try store.photo(state.objects.files(of: label)[0], of: label)
      let box = state.learned.flatMap { learned in
        learned.context.firstIndex { $0.label == label }.flatMap { learned.boxes[$0] }
      }
      let square = try Photo(pixels).with(region: box).square(side: side)
      return try Pixels(bytes: square.rgb, width: side, height: side)
    }
  }

  /// Teaches an object, or adds photos to one that exists.
  ///
  /// Each photo is reduced and stored before the next is asked for. A lazy sequence may thus reuse
  /// one buffer, and takes the memory of one photo.
  @discardableResult
  public nonisolated func add(
    _ label: String, photos: some Sequence<Photo>, progress: AdaptationProgress.Handler? = nil
  ) async throws -> Lesson {
    try await edit(progress: progress) { try $0.add(label, photos: photos) }[0]
  }

  /// The same from the views that a clip has chosen.
  @discardableResult
  public nonisolated func add(
    _ label: String, clip: Clip, progress: AdaptationProgress.Handler? = nil
  ) async throws -> Lesson {
    try await edit(progress: progress) { try $0.add(label, clip: clip) }[0]
  }

  /// Refuses what these photos show from now on: "that is not one of mine".
  @discardableResult
  public nonisolated func ignore(
    photos: some Sequence<Photo>, progress: AdaptationProgress.Handler? = nil
  ) async throws -> Lesson {
    try await edit(progress: progress) { try $0.ignore(photos: photos) }[0]
  }

  /// The same from the views that a clip has chosen.
  @discardableResult
  public nonisolated func ignore(clip: Clip, progress: AdaptationProgress.Handler? = nil)
    async throws -> Lesson
  {
    try await edit(progress: progress) { try $0.ignore(clip: clip) }[0]
  }

  /// Deletes `ignored()[index]` or, without an index, all of them.
  public nonisolated func removeIgnored(
    at index: Int? = nil, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress: progress) { try $0.removeIgnored(at: index) }
  }

  /// Forgets an object, and deletes its photos. This succeeds on a full disk.
  public nonisolated func remove(
    _ label: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress: progress) { try $0.remove(label) }
  }

  /// Deletes `photos(of: label)[index]`. With an object's last photo, the object goes too.
  public nonisolated func removePhoto(
    of label: String, at index: Int, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress: progress) { try $0.removePhoto(of: label, at: index) }
  }

  /// Gives an object a name that no other has. This runs no network.
  public nonisolated func rename(
    _ label: String, to newLabel: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress: progress) { try $0.rename(label, to: newLabel) }
  }

  /// Makes several changes as one: all or none, with one adaptation.
  ///
  /// - Returns: The lesson of each `add` and `ignore`, in order.
  @discardableResult
  public nonisolated func edit(
    progress: AdaptationProgress.Handler? = nil, _ changes: (inout Edit) throws -> Void
  ) async throws -> [Lesson] {
    let writer = try await LibraryWriter(store)
    defer { writer.finish() }
    let (old, seen) = (try writer.settle(), await seen)
    // Keep the edits of another process, or else what opening did and had no room to store.
    let before = store.head() == seen.head ? seen : try loader.storedState(of: old, head: nil)
    var edit = Edit(before?.objects ?? old.objects, writer: writer, imageSize: imageSize)
    try changes(&edit)
    let objects: LibraryIndex.Objects
    let learned: Learned?
    do {
      // Only now, since the caller numbered the photos without those that were set aside.
      objects = try store.checked(edit.objects, dropDamaged: false)
      learned = try await loader.learn(objects, before: before?.learned, progress: progress)
    } catch {
      // If another process came while the app was suspended, that is why a photo is missing.
      throw try writer.holding { error }
    }
    let head = try writer.holding {
      if LibraryIndex(objects: objects, profile: nil).files.isSubset(of: old.files) {
        try writer.commitRemoval(objects, profile: learned?.profile.data(), replacing: old)
      } else {
        try writer.commit(objects, profile: learned?.profile.data(), replacing: old)
      }
      return store.head()
    }
    await serve(LibraryState(head: head, objects: objects, learned: learned))
    let evidence = edit.reviews.isEmpty ? nil : learned.map(Evidence.init)
    return edit.reviews.map { $0.lesson(evidence) }
  }

  /// What `find` and a ``Tracker`` run until the next edit. Nil while the library is empty.
  nonisolated func finder() async throws -> Finder? {
    try loader.bundle.manifest.cellSizesForFinding()
    guard let profile = try await current().profile else { return nil }
    guard profile.canFind else {
      throw EdgeCaseError.damagedFile(
        "\(store.folder.path) could not learn to find, as a photo is missing or damaged. Restore "
          + "it, or open the library with `dropDamaged: true` to go on without it.")
    }
    return try profile.finder()
  }

  private nonisolated func undisturbed<Value>(_ read: (LibraryState) throws -> Value) async throws
    -> Value
  {
    while true {
      let state = try await current()
      do {
        return try read(state)
      } catch EdgeCaseError.damagedFile where store.head() != state.head {
        continue  // A later commit has removed a photo.
      }
    }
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

extension Tracker {
  /// Follows the things of a library, as it is edited.
  public init(_ library: Library) { self.init(finder: { try await library.finder() }) }
}
