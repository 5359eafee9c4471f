/// What a library holds: its `library.json`.
struct LibraryIndex {
  static let schema = Schema(kind: "library", version: 2)

  /// Each label's photos, in the order added.
  typealias Objects = [String: [StoredPhoto]]

  /// Where `Objects` has the ignored photos, if any. No label is blank.
  static let ignored = ""

  let objects: Objects
  /// The hash of the profile, if one could be stored.
  let profile: String?
  /// That of the file which this was read from.
  var version = schema.version

  var profileFile: String? { profile.map { "\($0).\(LibraryStore.profileExtension)" } }

  /// The photos and the profile that it names.
  var files: Set<String> {
    Set(objects.values.joined().map(\.file) + [profileFile].compactMap { $0 })
  }
}

/// One of an object's photos.
struct StoredPhoto: Equatable {
  /// Named by the hash of its bytes.
  let file: String
  /// Where the user marked the object, if they did.
  var box: Box?
  /// Left out of the profile and of the object's photos until its file is whole again.
  var isSetAside = false
}

extension LibraryIndex.Objects {
  /// Without the ignored photos.
  var taught: Self { filter { $0.key != LibraryIndex.ignored } }

  /// The photos of an object, or the ignored ones, that are not set aside.
  func shown(_ label: String) -> [StoredPhoto] {
    self[label, default: []].filter { !$0.isSetAside }
  }

  /// The files of an object that must exist.
  func files(of label: String) throws -> [String] {
    try Labels.check(label)
    let files = shown(label).map(\.file)
    guard !files.isEmpty else { throw Self.unknown(label) }
    return files
  }

  /// Removes an object that must exist, even if all its photos are set aside.
  @discardableResult
  mutating func take(_ label: String) throws -> [StoredPhoto] {
    try Labels.check(label)
    guard let photos = removeValue(forKey: label) else { throw Self.unknown(label) }
    return photos
  }

  /// Removes `files(of: label)[index]`, and with the last of those the object.
  mutating func removePhoto(of label: String, at index: Int) throws {
    _ = try files(of: label)
    try delete(index, of: label, called: label.debugDescription)
  }

  /// Removes `shown(ignored)[index]` or, without an index, all that is ignored.
  mutating func removeIgnored(at index: Int?) throws {
    guard let index else {
      self[LibraryIndex.ignored] = nil
      return
    }
    guard !shown(LibraryIndex.ignored).isEmpty else {
      throw EdgeCaseError.invalidInput("The library ignores nothing.")
    }
    try delete(index, of: LibraryIndex.ignored, called: "What is ignored")
  }

  private mutating func delete(_ index: Int, of label: String, called name: String) throws {
    let count = shown(label).count
    guard (0..<count).contains(index) else {
      throw EdgeCaseError.invalidInput(
        "\(name) has photos 0 to \(count - 1), and no photo \(index).")
    }
    var photos = self[label] ?? []
    photos.remove(at: photos.indices.filter { !photos[$0].isSetAside }[index])
    self[label] = count == 1 ? nil : photos
  }

  private static func unknown(_ label: String) -> EdgeCaseError {
    .invalidInput("The library has no object called \(label.debugDescription).")
  }
}

extension LibraryIndex: Record, Encodable {
  private struct Object: Codable {
    let label: String
    let photos: [StoredPhoto]
  }

  private enum CodingKeys: String, CodingKey {
    case objects, ignored, profile
    case version = "format_version"
  }

  init(from decoder: any Decoder) throws {
    let keys = try decoder.container(keyedBy: CodingKeys.self)
    let listed = try keys.decode([Object].self, forKey: .objects)
    _ = try Labels.storedInOrder(listed.map(\.label))
    let ignored = try keys.decodeIfPresent([StoredPhoto].self, forKey: .ignored) ?? []
    let all =
      listed.map { ($0.label, $0.photos) } + (ignored.isEmpty ? [] : [(Self.ignored, ignored)])
    objects = Dictionary(uniqueKeysWithValues: all)
    profile = try keys.decodeIfPresent(String.self, forKey: .profile)
    version = try keys.decode(Int.self, forKey: .version)
  }

  func validate() throws {
    for photos in objects.values {
      let isValid = !photos.isEmpty && photos.allSatisfy { LibraryStore.isPhoto($0.file) }
      try Flaw.unless(isValid, key: "objects.photos")
    }
    try Flaw.unless(profile.map { Sha256.isValid($0) } ?? true, key: "profile")
  }

  func encode(to encoder: any Encoder) throws {
    let listed = try Labels.inOrder(objects.taught.keys).map {
      Object(label: $0, photos: objects[$0] ?? [])
    }
    var keys = encoder.container(keyedBy: CodingKeys.self)
    try keys.encode(listed, forKey: .objects)
    try keys.encodeIfPresent(objects[Self.ignored], forKey: .ignored)
    try keys.encode(profile, forKey: .profile)  // As null where there is none.
  }
}

extension StoredPhoto: Codable {
  private enum CodingKeys: String, CodingKey {
    case file, box
    case isSetAside = "set_aside"
  }

  init(from decoder: any Decoder) throws {
    // Version 1 has bare hashes.
    if let hash = try? decoder.singleValueContainer().decode(String.self) {
      file = "\(hash).ppm"
    } else {
      let keys = try decoder.container(keyedBy: CodingKeys.self)
      file = try keys.decode(String.self, forKey: .file)
      if let corners = try keys.decodeIfPresent([Double].self, forKey: .box) {
        try Flaw.unless(
          corners.count == 4 && Box(corners: corners).isValid, key: "objects.photos.box")
        box = Box(corners: corners)
      }
      isSetAside = try keys.decodeIfPresent(Bool.self, forKey: .isSetAside) ?? false
    }
  }

  func encode(to encoder: any Encoder) throws {
    var keys = encoder.container(keyedBy: CodingKeys.self)
    try keys.encode(file, forKey: .file)
    try keys.encodeIfPresent(box?.corners, forKey: .box)
    if isSetAside { try keys.encode(true, forKey: .isSetAside) }
  }
}
