import Foundation

/// What the stored records have in common: a format, a version and a checksum.
struct Schema {
  static let bundle = Schema(kind: "bundle", version: 1)
  static let profile = Schema(kind: "profile", version: 1)
  static let library = Schema(kind: "library", version: 1)

  /// What stands in place of a checksum while the checksum is computed.
  static let unsealed = String(repeating: "0", count: 64)

  let kind: String
  let version: Int

  var format: String { "edge-case-\(kind)" }

  /// Reads the record in `json`, whose checksum is that of `covered`.
  ///
  /// The version is looked at before the schema, so that a file from a later release is reported as
  /// that, and not as damage.
  func decode<Record>(
    _ json: Data, covering covered: Data, source: String, _ read: (Fields) throws -> Record
  ) throws -> Record {
    let (checksum, record) = try Fields.decode(json) { fields in
      try fields.require("format", toBe: format)
      let found: Int = try fields.positive("format_version")
      guard found <= version else {
        throw EdgeCaseError.unsupportedVersion(
          "\(source) has \(kind) format version \(found), and this release reads up to version "
            + "\(version). Upgrade EdgeCase.")
      }
      return (try fields.digest("checksum"), try read(fields))
    }
    let original = Self.replacingFirst(checksum, with: Self.unsealed, in: covered)
    try Flaw.unless(Sha256.of(original) == checksum, "Its checksum does not match.")
    return record
  }

  /// Reads a JSON file of at most `limit` bytes.
  func readFile<Record>(_ url: URL, limit: Int, _ read: (Fields) throws -> Record) throws -> Record
  {
    let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    var json = try Disk.read(url, limit: limit)
    if json.starts(with: byteOrderMark) { json = Data(json.dropFirst(byteOrderMark.count)) }
    return try Flaw.blaming(url.path) {
      try decode(json, covering: Self.withoutWhitespace(json), source: url.path, read)
    }
  }

  /// `record` as JSON, still to be sealed.
  func encode(_ record: some Encodable, pretty: Bool = false) throws -> Data {
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    // In every record that is written here, sorting puts the three common keys first.
    encoder.outputFormatting = pretty ? [.sortedKeys, .prettyPrinted] : [.sortedKeys]
    return try encoder.encode(Envelope(seal: self, record: record))
  }

  /// `record` as a sealed JSON file.
  func encodeFile(_ record: some Encodable) throws -> Data {
    Self.sealFile(try encode(record, pretty: true) + Data("\n".utf8))
  }

  /// A JSON file's checksum leaves out white space, which git and editors change.
  static func sealFile(_ json: Data) -> Data {
    seal(json, covering: withoutWhitespace(json))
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

  private static func withoutWhitespace(_ data: Data) -> Data {
    let whitespace = Array(" \t\r\n".utf8)
    return Data([UInt8](data).filter { !whitespace.contains($0) })
  }
}

private struct Envelope<Record: Encodable>: Encodable {
  let seal: Schema
  let record: Record

  private enum CodingKeys: CodingKey { case checksum, format, formatVersion }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: CodingKeys.self)
    try container.encode(Schema.unsealed, forKey: .checksum)
    try container.encode(seal.format, forKey: .format)
    try container.encode(seal.version, forKey: .formatVersion)
    try record.encode(to: encoder)
  }
}
