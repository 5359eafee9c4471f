import Foundation

/// A library's folder. `docs/formats.md` describes it.
///
/// Photos and profiles are named by their hash and never change. Replacing the index is thus the one
/// step that commits an edit, and a kill before or after it leaves only files that nothing names.
/// All calls but the initialiser belong inside `locked`.
struct LibraryStore {
  private static let indexName = "library.json"
  private static let (photoExtension, profileExtension) = ("ppm", "profile")
  private static let largestPhotoBytes = 4 << 20  // A square of the largest size, with room.

  private let folder: URL

  private var indexURL: URL { folder.appendingPathComponent(Self.indexName) }
  private var lockURL: URL { folder.appendingPathComponent(".lock") }

  init(folder: URL) async throws {
    self.folder = folder.absoluteURL
    try Disk.createPrivateFolder(folder)
    let visible = try fileNames().filter { !$0.hasPrefix(".") }
    if visible.contains(Self.indexName) { return }
    guard visible.isEmpty else {
      throw EdgeCaseError.invalidInput(
        "\(folder.path) is not a library: it has files, but no \(Self.indexName). "
          + "A new library needs a new or empty folder.")
    }
    try await FolderLock.holding(lockURL) {
      // Another task may have been quicker.
      if !Disk.exists(indexURL) { try commit([:], profile: nil) }
    }
  }

  /// Keeps other tasks and processes out, and afterwards deletes what nothing names.
  func locked<Result>(_ body: (LibraryIndex) async throws -> Result) async throws -> Result {
    try await FolderLock.holding(lockURL) {
      let index = try readIndex()
      let result: Result
      do {
        result = try await body(index)
      } catch {
        try? sweep()  // The first error is the one to report, and the next call sweeps again.
        throw error
      }
      try sweep()
      return result
    }
  }

  /// Makes these the library's objects and profile.
  func commit(_ objects: LibraryIndex.Objects, profile: Data?) throws {
    let digest = try profile.map { try put($0, extension: Self.profileExtension) }
    let index = LibraryIndex(objects: objects, profile: digest)
    try Atomic.write(Schema.library.encodeFile(index), to: indexURL)
  }

  /// Stores a photo, and returns its hash.
  func put(_ photo: Square) throws -> String {
    try put(photo.ppm, extension: Self.photoExtension)
  }

  /// A stored photo, or nil if it is missing or not as it was stored.
  ///
  /// A file that cannot be read, as on a locked phone, is an error and not damage.
  func wholePhoto(_ digest: String) throws -> Pixels? {
    let url = url(digest, extension: Self.photoExtension)
    guard Disk.exists(url), try Disk.size(of: url) <= Self.largestPhotoBytes else { return nil }
    let data = try Disk.read(url, limit: Self.largestPhotoBytes)
    return Sha256.of(data) == digest ? try? Pixels(ppm: data) : nil
  }

  func photo(_ digest: String, of label: String) throws -> Pixels {
    guard let pixels = try wholePhoto(digest) else {
      throw EdgeCaseError.damagedFile(
        "\(url(digest, extension: Self.photoExtension).path), a photo of "
          + "\(label.debugDescription), is missing or damaged. Restore it, or open the library "
          + "with `dropDamaged: true` to go on without it.")
    }
    return pixels
  }

  func profileURL(_ digest: String) -> URL { url(digest, extension: Self.profileExtension) }

  private func url(_ digest: String, extension suffix: String) -> URL {
    folder.appendingPathComponent("\(digest).\(suffix)")
  }

  private func put(_ data: Data, extension suffix: String) throws -> String {
    let digest = Sha256.of(data)
    try Atomic.write(data, to: url(digest, extension: suffix))
    return digest
  }

  private func readIndex() throws -> LibraryIndex {
    guard Disk.exists(indexURL) else {
      throw EdgeCaseError.damagedFile("\(indexURL.path) is missing.")
    }
    return try Schema.library.readFile(indexURL, limit: Limits.indexBytes) {
      try LibraryIndex($0)
    }
  }

  private func fileNames() throws -> [String] {
    try Disk.attempt("list", folder) {
      try FileManager.default.contentsOfDirectory(atPath: folder.path)
    }
  }

  private func sweep() throws {
    let index = try readIndex()
    let photos = Set(index.objects.values.joined())
    for name in try fileNames() {
      let stem = String(name.prefix(64))
      let isLeftover =
        switch name {
        case "\(stem).\(Self.photoExtension)": Sha256.isValid(stem) && !photos.contains(stem)
        case "\(stem).\(Self.profileExtension)": Sha256.isValid(stem) && stem != index.profile
        default: name.hasPrefix(".") && name.hasSuffix(".\(Atomic.draftExtension)")
        }
      guard isLeftover else { continue }
      let url = folder.appendingPathComponent(name)
      try Disk.attempt("delete", url) { try FileManager.default.removeItem(at: url) }
    }
  }
}
