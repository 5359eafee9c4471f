import Foundation

/// The changes to a library's folder, under its lock.
///
/// Replacing the index is the one step that commits an edit. Until then, the files that come and
/// those that go are pending. *Settling* keeps the pending files that the index names and deletes
/// the rest, so it completes or undoes an edit wherever that stopped. A photo that is not pending
/// stays, even if the index does not name it.
struct LibraryWriter {
  let store: LibraryStore

  private let lock: FolderLock

  /// Waits for other writers. The caller must `finish`.
  init(_ store: LibraryStore) async throws {
    self.store = store
    lock = try await FolderLock(store.folder)
  }

  /// Clears up after an edit that failed, and releases the lock.
  func finish() {
    // The edit's own error is the one to report, and the next edit settles again.
    _ = try? settle()
    lock.release()
  }

  /// Makes `steps` one change, which the app's suspension cannot divide.
  func holding<Value>(_ steps: () throws -> Value) throws -> Value { try lock.holding(steps) }

  /// Returns the index. If that cannot be read, nothing is changed.
  @discardableResult
  func settle() throws -> LibraryIndex {
    try lock.holding {
      let index = try store.readIndex()
      let named = index.files
      for name in try store.fileNames().compactMap(LibraryStore.name(ofPending:)) {
        if named.contains(name), !store.isWhole(name) {
          try Disk.move(store.pendingURL(name), to: store.url(name))
        } else {
          try Disk.delete(store.pendingURL(name))
        }
      }
      return index
    }
  }

  /// Stores a photo for the next commit.
  func put(_ photo: Photo) throws -> StoredPhoto {
    let (data, suffix) = try store.photoFile.encode(photo)
    let hash = try lock.holding { try put(data, extension: suffix) }
    return StoredPhoto(file: "\(hash).\(suffix)", box: photo.region)
  }

  /// Makes these the library's objects and profile, in place of those of `old`.
  ///
  /// - Parameter keepingSpare: For a recovery, whose labels nothing but the spare may know.
  func commit(
    _ objects: LibraryIndex.Objects, profile: Data?, replacing old: LibraryIndex?,
    keepingSpare: Bool = false
  ) throws {
    try lock.holding {
      let hash = try profile.map { try put($0, extension: LibraryStore.profileExtension) }
      let index = LibraryIndex(objects: objects, profile: hash)
      let json = try LibraryIndex.schema.encodeFile(index)
      if let old, old.version < index.version { try makeFilesPrivate() }
      let (oldObjects, oldFiles, newFiles) = (old?.objects ?? [:], old?.files ?? [], index.files)
      let outgoing = oldFiles.subtracting(newFiles)
      let unnamed = try Set(store.fileNames()).subtracting(oldFiles).subtracting(newFiles)
      let kept = try strays(among: unnamed).afterEdit(from: oldObjects, to: objects)
      let losesLabel = oldObjects.keys.contains { objects[$0] == nil }
      if losesLabel || outgoing.contains(where: LibraryStore.isPhoto) {
        try deleteLeftovers(among: unnamed)
      }
      for name in outgoing where Disk.exists(store.url(name)) {
        try Disk.move(store.url(name), to: store.pendingURL(name))
      }
      if !keepingSpare { try reduceSpare(to: kept) }
      try replace(LibraryStore.indexName, by: json)
      // The edit has happened, so nothing from here on is its failure.
      guard (try? settle()) != nil else { return }
      try? replace(
        LibraryStore.spareName, by: kept.isEmpty ? json : spare(of: objects.joined(with: kept)))
    }
  }

  /// `commit` for an edit that adds no photo, which must succeed on a full disk.
  func commitRemoval(_ objects: LibraryIndex.Objects, profile: Data?, replacing old: LibraryIndex)
    throws
  {
    try lock.holding {
      do {
        try commit(objects, profile: profile, replacing: old)
      } catch EdgeCaseError.storageError {
        // The profile can be made again, and leaves room for an index.
        let current = try settle()
        if let name = current.profileFile { try Disk.delete(store.url(name)) }
        try commit(objects, profile: nil, replacing: current)
        try? commit(objects, profile: profile, replacing: nil)
      }
    }
  }

  private func strays(among unnamed: Set<String>) throws -> LibraryIndex.Objects {
    let photos = unnamed.filter(LibraryStore.isPhoto)
    if photos.isEmpty { return [:] }
    return try store.readable(LibraryStore.spareName)?.labelled(photos) ?? [:]
  }

  private func spare(of objects: LibraryIndex.Objects) throws -> Data {
    try LibraryIndex.schema.encodeFile(LibraryIndex(objects: objects, profile: nil))
  }

  /// Leaves only what no index knows, so that no kill leaves a removed label behind.
  private func reduceSpare(to kept: LibraryIndex.Objects) throws {
    if kept.isEmpty {
      try Disk.delete(store.url(LibraryStore.spareName))
    } else {
      try replace(LibraryStore.spareName, by: spare(of: kept))
    }
  }

  /// A damaged index and earlier profiles may describe what is being removed.
  private func deleteLeftovers(among unnamed: Set<String>) throws {
    for name in unnamed where name == LibraryStore.damagedName || LibraryStore.isProfile(name) {
      try Disk.delete(store.url(name))
    }
  }

  /// Returns the hash that names the file.
  private func put(_ data: Data, extension suffix: String) throws -> String {
    let hash = Sha256.of(data)
    let name = "\(hash).\(suffix)"
    if (try? store.read(name, limit: data.count) { $0 == data ? $0 : nil }) == nil {
      try Atomic.writePrivateDraft(data, to: store.pendingURL(name))
    }
    return hash
  }

  private func replace(_ name: String, by data: Data) throws {
    try Atomic.writePrivateDraft(data, to: store.pendingURL(name))
    // The files that an index names must reach the disk before it does.
    try Atomic.sync(folder: store.folder)
    try Disk.move(store.pendingURL(name), to: store.url(name))
    try Atomic.sync(folder: store.folder)
  }

  /// Version 1 left its files' modes to the umask. Those of another owner stay as they are.
  private func makeFilesPrivate() throws {
    for name in try store.fileNames() where LibraryStore.isOurs(name) {
      chmod(store.url(name).path, Disk.privateMode)
    }
  }
}
