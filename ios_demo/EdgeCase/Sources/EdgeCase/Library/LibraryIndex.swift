/// What a library holds: its `library.json`.
struct LibraryIndex {
  /// The hashes of each label's photos, in the order added.
  typealias Objects = [String: [String]]

  var objects: Objects = [:]
  /// The hash of the profile, which only an empty library lacks.
  var profile: String?
}

extension LibraryIndex: Encodable {
  private struct Object: Encodable {
    let label: String
    let photos: [String]
  }

  private enum CodingKeys: CodingKey { case objects, profile }

  init(_ fields: Fields) throws {
    let listed = try fields.records("objects") { object in
      Object(
        label: try object.value("label"),
        photos: try object.value("photos") { !$0.isEmpty && $0.allSatisfy { Sha256.isValid($0) } })
    }
    _ = try Labels.storedInOrder(listed.map(\.label))
    objects = Dictionary(uniqueKeysWithValues: listed.map { ($0.label, $0.photos) })
    profile = try fields.has("profile") ? fields.digest("profile") : nil
  }

  func encode(to encoder: any Encoder) throws {
    let listed = try Labels.inOrder(objects.keys).map {
      Object(label: $0, photos: objects[$0] ?? [])
    }
    var container = encoder.container(keyedBy: CodingKeys.self)
    try container.encode(listed, forKey: .objects)
    try container.encode(profile, forKey: .profile)  // As null where there is none.
  }
}
