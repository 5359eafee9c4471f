import Foundation

/// A library's folder, and how to read it. `docs/formats.md` describes it.
///
/// Photos and profiles are named by their hash and never change. A file that an edit is adding or
/// removing goes by its *pending* name, so reading needs no lock.
struct LibraryStore {
  static let (indexName, spareName) = ("library.json", "library.spare.json")
  static let damagedName = "library.damaged.json"
  static let profileExtension = "profile"

  private static let pendingSuffix = ".pending"
  private static let largestPhotoBytes = 4 << 20  // Version 1's largest PPM, with room.
  private static let headBytes = 128

  let folder: URL
  var photoFile = PhotoFile(codec: nil)

  static func isPhoto(_ name: String) -> Bool { isHashed(name, ["ppm", "jpg"]) }

  static func isProfile(_ name: String) -> Bool { isHashed(name, [profileExtension]) }

  /// Whether a library gives a file this name.
  static func isOurs(_ name: String) -> Bool {
    isPhoto(name) || isProfile(name) || name == indexName || name == spareName
  }

  /// The name that a pending file stands for, or nil if it is not one of ours.
  static func name(ofPending pending: String) -> String? {
    guard pending.hasPrefix("."), pending.hasSuffix(pendingSuffix) else { return nil }
    let name = String(pending.dropFirst().dropLast(pendingSuffix.count))
    return isOurs(name) ? name : nil
  }

  func url(_ name: String) -> URL { folder.appendingPathComponent(name) }

  func pendingURL(_ name: String) -> URL { url(".\(name)\(Self.pendingSuffix)") }

  func fileNames() throws -> [String] {
    try Disk.attempt("list", folder) {
      try FileManager.default.contentsOfDirectory(atPath: folder.path)
    }
  }

  /// Whether the folder has never held a library. One with other visible files is refused.
  func isNew() throws -> Bool {
    let names = try fileNames()
    // Asked after the listing, since another process may be creating the library just now.
    if Disk.exists(url(Self.indexName)) { return false }
    let hasLostItsIndex = names.map { Self.name(ofPending: $0) ?? $0 }
      .contains { $0 != Self.indexName && Self.isOurs($0) }
    guard hasLostItsIndex || names.allSatisfy({ $0.hasPrefix(".") }) else {
      throw EdgeCaseError.invalidInput(
        "\(folder.path) is not a library: it has files, but no \(Self.indexName). "
          + "A new library needs a new or empty folder.")
    }
    return !hasLostItsIndex
  }

  /// The start of the index. It holds the checksum, and so changes with every edit.
  func head() -> Data? {
    let file = try? FileHandle(forReadingFrom: url(Self.indexName))
    defer { try? file?.close() }
    return try? file?.read(upToCount: Self.headBytes)
  }

  func readIndex(_ name: String = indexName) throws -> LibraryIndex {
    let url = url(name)
    do {
      guard Disk.exists(url) else { throw EdgeCaseError.damagedFile("\(url.path) is missing.") }
      let data = try Disk.read(url, limit: Limits.indexBytes)
      return try LibraryIndex.schema.decodeFile(data, source: url.path)
    } catch EdgeCaseError.damagedFile(let message) {
      throw EdgeCaseError.damagedFile(
        "\(message) Open the library with `recover: true` to get its photos back.")
    }
  }

  /// The index or its spare, unless it is missing or damaged.
  func readable(_ name: String) throws -> LibraryIndex? {
    do {
      return try readIndex(name)
    } catch EdgeCaseError.damagedFile {
      return nil
    }
  }

  /// What `decode` makes of a photo or profile, under its name or its pending name. Nil if it is
  /// missing, or if `decode` gives nil.
  ///
  /// A file that cannot be read, as on a locked phone, is an error and not damage.
  func read<Value>(_ name: String, limit: Int, _ decode: (Data) throws -> Value?) throws -> Value? {
    // An edit may rename it in either direction between two looks.
    for url in [url(name), pendingURL(name), url(name)] where Disk.exists(url) {
      do {
        if try Disk.size(of: url) <= limit, let value = try decode(Disk.read(url, limit: limit)) {
          return value
        }
      } catch EdgeCaseError.storageError where !Disk.exists(url) {
        continue
      }
    }
    return nil
  }

  /// A stored photo's bytes, or nil if it is missing or not as it was stored.
  func wholePhoto(_ file: String) throws -> Data? {
    try read(file, limit: Self.largestPhotoBytes) { file.hasPrefix(Sha256.of($0)) ? $0 : nil }
  }

  func photo(_ file: String, of label: String, shortSide: Int = PhotoFile.longestSide) throws
    -> Pixels
  {
    guard let data = try wholePhoto(file) else {
      let what =
        label == LibraryIndex.ignored ? "an ignored photo" : "a photo of \(label.debugDescription)"
      throw EdgeCaseError.damagedFile(
        "\(url(file).path), \(what), is missing or damaged. Restore "
          + "it, or open the library with `dropDamaged: true` to go on without it.")
    }
    return try photoFile.decode(data, of: url(file), shortSide: shortSide)
  }

  /// The taught photos that are not set aside.
  func context(of objects: LibraryIndex.Objects) throws -> [LabelledPhoto] {
    Context.roundRobin(try Labels.inOrder(objects.taught.keys).map { photos(of: $0, in: objects) })
  }

  /// Each is checked when it is read, and only then.
  func photos(of label: String, in objects: LibraryIndex.Objects) -> [LabelledPhoto] {
    objects.shown(label).map { stored in
      let photo = Photo { try self.photo(stored.file, of: label, shortSide: $0) }
      var entry = LabelledPhoto(label: label, photo: photo.with(region: stored.box))
      entry.name = stored.file
      return entry
    }
  }

  /// Whether the file under this very name has the hash that the name says.
  func isWhole(_ name: String) -> Bool {
    (try? name.hasPrefix(Sha256.ofFile(url(name)))) == true
  }

  /// Takes back the photos that have become whole, and sets aside the others if `dropDamaged`.
  func checked(_ objects: LibraryIndex.Objects, dropDamaged: Bool) throws -> LibraryIndex.Objects {
    try objects.mapValues { photos in
      try photos.map { photo in
        guard photo.isSetAside || dropDamaged else { return photo }
        return StoredPhoto(
          file: photo.file, box: photo.box, isSetAside: try wholePhoto(photo.file) == nil)
      }
    }
  }

  private static func isHashed(_ name: String, _ extensions: [String]) -> Bool {
    let hash = name.prefix(64)
    return Sha256.isValid(hash) && extensions.contains { name == "\(hash).\($0)" }
  }
}
