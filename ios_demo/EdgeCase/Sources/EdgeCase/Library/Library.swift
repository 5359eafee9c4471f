import Foundation

/// What an app uses: a person's objects on disk, to add, remove, rename and recognise.
///
/// Gammas depend on the whole context, so every edit adapts again from scratch, and nothing of a
/// removed photo stays. An edit happens entirely or not at all, even if it is cancelled or the app
/// is killed. Edits take turns, and the old profile answers until the new one is ready.
public actor Library {
  /// Photos are kept at least this large, so that a later, larger model still has the detail.
  private static let smallestStoredSide = 224

  /// The current profile, or nil while the library is empty.
  public private(set) var profile: Profile?

  private let bundle: ModelBundle
  private let store: LibraryStore

  /// Opens or creates a library. If its profile is another model's, this adapts again.
  ///
  /// - Parameter dropDamaged: Remove damaged photos now. Otherwise, one is an error when it is next
  ///   needed.
  public init(
    folder: URL, bundle: ModelBundle, dropDamaged: Bool = false,
    progress: AdaptationProgress.Handler? = nil
  ) async throws {
    self.bundle = bundle
    store = try await LibraryStore(folder: folder)
    try await open(dropDamaged: dropDamaged, progress)
  }

  /// The objects' names, in the order of their UTF-8 bytes.
  public var labels: [String] { profile?.labels ?? [] }

  // The calls below are not isolated, so that an edit's work never holds up a prediction.

  /// Which object `photo` shows. To an empty library, everything is unknown.
  public nonisolated func predict(_ photo: Photo) async throws -> Prediction {
    if let profile = await profile { return try await profile.predict(photo) }
    _ = try photo.square(side: bundle.manifest.imageSize)  // A bad photo is still an error.
    return Prediction(label: nil, distance: .infinity, scores: [:])
  }

  /// An object's stored photos, in the order that they were added.
  public nonisolated func photos(of label: String) async throws -> [Pixels] {
    try await store.locked { index in
      try index.objects.photos(of: label).map { try store.photo($0, of: label) }
    }
  }

  /// Teaches an object, or adds photos to one that exists.
  public nonisolated func add(
    _ label: String, photos: [Photo], progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try Context.checkClass(label, photos)
    let side = max(Self.smallestStoredSide, bundle.manifest.imageSize)
    try await edit(progress) { objects in
      let classes = objects.count + (objects[label] == nil ? 1 : 0)
      let total = objects.values.joined().count + photos.count
      try Limits.enforce("The library", has: classes, "objects", limit: Limits.classes)
      try Limits.enforce("The library", has: total, "photos", limit: Limits.photos)
      let added = try photos.map { try store.put($0.square(atMost: side)) }
      objects[label, default: []] += added
    }
  }

  /// Forgets an object, and deletes its photos.
  public nonisolated func remove(
    _ label: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress) { _ = try $0.take(label) }
  }

  /// Deletes `photos(of: label)[index]`. With an object's last photo, the object goes too.
  public nonisolated func removePhoto(
    of label: String, at index: Int, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try await edit(progress) { objects in
      var photos = try objects.photos(of: label)
      guard photos.indices.contains(index) else {
        throw EdgeCaseError.invalidInput(
          "\(label.debugDescription) has photos 0 to \(photos.count - 1), and no photo \(index).")
      }
      photos.remove(at: index)
      objects[label] = photos.isEmpty ? nil : photos
    }
  }

  /// Gives an object a name that no other has.
  public nonisolated func rename(
    _ label: String, to newLabel: String, progress: AdaptationProgress.Handler? = nil
  ) async throws {
    try Labels.check(newLabel)
    try await edit(progress) { objects in
      let photos = try objects.take(label)
      guard objects.updateValue(photos, forKey: newLabel) == nil else {
        throw EdgeCaseError.invalidInput(
          "The library already has an object called \(newLabel.debugDescription).")
      }
    }
  }

  private nonisolated func open(dropDamaged: Bool, _ progress: AdaptationProgress.Handler?)
    async throws
  {
    try await store.locked { index in
      var objects = index.objects
      if dropDamaged {
        objects = try objects.mapValues { try $0.filter { try store.wholePhoto($0) != nil } }
          .filter { !$0.value.isEmpty }
      }
      if objects == index.objects, let profile = try await storedProfile(index) {
        await serve(profile)
      } else if !index.objects.isEmpty {
        try await commit(objects, progress)
      }
    }
  }

  /// Nil if it cannot be used. The photos are the source, so nothing is lost with it.
  private nonisolated func storedProfile(_ index: LibraryIndex) async throws -> Profile? {
    guard let digest = index.profile else { return nil }
    do {
      return try await bundle.loadProfile(from: store.profileURL(digest))
    } catch EdgeCaseError.modelMismatch, EdgeCaseError.damagedFile, EdgeCaseError.storageError {
      return nil
    }
  }

  private nonisolated func edit(
    _ progress: AdaptationProgress.Handler?, _ change: (inout LibraryIndex.Objects) throws -> Void
  ) async throws {
    // Starting from the index on disk keeps the edits of another process, such as an extension.
    try await store.locked { index in
      var objects = index.objects
      try change(&objects)
      try await commit(objects, progress)
    }
  }

  private nonisolated func commit(
    _ objects: LibraryIndex.Objects, _ progress: AdaptationProgress.Handler?
  ) async throws {
    var context: [String: [Photo]] = [:]
    for (label, digests) in objects {
      context[label] = digests.map { digest in
        Photo { [store] _ in try store.photo(digest, of: label) }
      }
    }
    let profile = context.isEmpty ? nil : try await bundle.adapt(context, progress: progress)
    try Task.checkCancellation()
    try store.commit(objects, profile: profile?.data())
    await serve(profile)
  }

  private func serve(_ profile: Profile?) { self.profile = profile }
}

extension LibraryIndex.Objects {
  fileprivate func photos(of label: String) throws -> [String] {
    try Labels.check(label)
    guard let photos = self[label] else {
      throw EdgeCaseError.invalidInput(
        "The library has no object called \(label.debugDescription).")
    }
    return photos
  }

  fileprivate mutating func take(_ label: String) throws -> [String] {
    defer { self[label] = nil }
    return try photos(of: label)
  }
}
