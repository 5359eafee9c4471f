import Foundation

/// The contents of a stored file.
protocol Record: Decodable {
  /// Throws a ``Flaw`` for what the types alone let through.
  func validate() throws
}

/// What the stored records have in common: a format, a version, required features and a checksum.
struct Schema {
  /// What stands in place of a checksum while the checksum is computed.
  static let unsealed = String(repeating: "0", count: 64)

  let kind: String
  /// The version that is written, and the latest that is read.
  let version: Int

  var format: String { "edge-case-\(kind)" }

  /// Reads the record in `json`.
  ///
  /// The version and the features are looked at before the rest, so that a file from a later release
  /// is reported as that, and not as damage.
  ///
  /// - Parameter covered: The bytes that the checksum covers in a file of the given version.
  func decode<Contents: Record>(
    _ json: Data, source: String, covering covered: (_ version: Int) -> Data
  ) throws -> Contents {
    let envelope = try JSON.decode(Envelope.self, from: json)
    try Flaw.unless(envelope.format == format, key: "format")
    try Flaw.unless(envelope.version > 0, key: "format_version")
    guard envelope.version <= version else {
      throw EdgeCaseError.unsupportedVersion(
        "\(source) has \(kind) format version \(envelope.version), and this release reads up to "
          + "version \(version). Upgrade EdgeCase.")
    }
    guard let features = envelope.requires else { throw Flaw(key: "requires") }
    guard features.isEmpty else {
      throw EdgeCaseError.unsupportedVersion(
        "\(source) requires \(features.map(\.debugDescription).joined(separator: ", ")), which "
          + "this release does not have. Upgrade EdgeCase.")
    }
    let contents = try JSON.decode(Contents.self, from: json)
    try contents.validate()
    guard let checksum = envelope.checksum, Sha256.isValid(checksum) else {
      throw Flaw(key: "checksum")
    }
    let original = Self.replacingFirst(checksum, with: Self.unsealed, in: covered(envelope.version))
    try Flaw.unless(Sha256.of(original) == checksum, "Its checksum does not match.")
    return contents
  }

  /// Reads the bytes of a JSON file.
  func decodeFile<Contents: Record>(_ data: Data, source: String) throws -> Contents {
    let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    let json = data.starts(with: byteOrderMark) ? Data(data.dropFirst(byteOrderMark.count)) : data
    return try Flaw.blaming(source) {
      try decode(json, source: source) { JSON.compacted(json, keepingStrings: $0 > 1) }
    }
  }

  /// `contents` as JSON, still to be sealed.
  func encode(_ contents: some Encodable, pretty: Bool = false) throws -> Data {
    let encoder = JSONEncoder()
    // In every record that is written here, sorting puts the checksum, format and version first.
    encoder.outputFormatting = pretty ? [.sortedKeys, .prettyPrinted] : [.sortedKeys]
    return try encoder.encode(Unsealed(schema: self, contents: contents))
  }

  /// `contents` as a sealed JSON file.
  func encodeFile(_ contents: some Encodable) throws -> Data {
    Self.sealFile(try encode(contents, pretty: true) + Data("\n".utf8))
  }

  /// A JSON file's checksum leaves out its layout, which Git and editors change.
  static func sealFile(_ json: Data) -> Data {
    seal(json, covering: JSON.compacted(json, keepingStrings: true))
  }

  static func seal(_ data: Data, covering covered: Data) -> Data {
    replacingFirst(unsealed, with: Sha256.of(covered), in: data)
  }

  private static func replacingFirst(_ old: String, with new: String, in data: Data) -> Data {
    var data = data
    if let range = data.range(of: Data(old.utf8)) {
      data.replaceSubrange(range, with: Data(new.utf8))
    }
    return data
  }
}

private enum CommonKey: String, CodingKey {
  case checksum, format, requires
  case version = "format_version"
}

/// The common keys. Those that a later version might redefine are nil if they cannot be read.
private struct Envelope: Decodable {
  let format: String
  let version: Int
  let requires: [String]?
  let checksum: String?

  init(from decoder: any Decoder) throws {
    let keys = try decoder.container(keyedBy: CommonKey.self)
    format = try keys.decode(String.self, forKey: .format)
    version = try keys.decode(Int.self, forKey: .version)
    requires = keys.contains(.requires) ? try? keys.decode([String].self, forKey: .requires) : []
    checksum = try? keys.decode(String.self, forKey: .checksum)
  }
}

private struct Unsealed<Contents: Encodable>: Encodable {
  let schema: Schema
  let contents: Contents

  func encode(to encoder: any Encoder) throws {
    var keys = encoder.container(keyedBy: CommonKey.self)
    try keys.encode(Schema.unsealed, forKey: .checksum)
    try keys.encode(schema.format, forKey: .format)
    try keys.encode(schema.version, forKey: .version)
    try keys.encode([String](), forKey: .requires)
    try contents.encode(to: encoder)
  }
}
