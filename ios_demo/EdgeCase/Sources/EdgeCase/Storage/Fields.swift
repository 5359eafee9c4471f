import Foundation

/// The keys of one JSON object. Unlike a synthesised `Decodable`, it refuses a key that its reader
/// did not ask for.
final class Fields {
  private let container: KeyedDecodingContainer<Key>
  private var unread: Set<String>

  private init(_ container: KeyedDecodingContainer<Key>) {
    self.container = container
    unread = Set(container.allKeys.map(\.stringValue))
  }

  /// Reads a document whose root is an object.
  static func decode<Record>(_ json: Data, _ read: (Fields) throws -> Record) throws -> Record {
    guard hasValidStrings(json), let root = try? JSONDecoder().decode(Object.self, from: json)
    else {
      throw Flaw("It is not a valid JSON object.")
    }
    return try root.fields.readAll(read)
  }

  /// The keys that nothing has asked for yet.
  var remainingKeys: [String] { unread.sorted() }

  func ignoreRemainingKeys() { unread = [] }

  /// The value at `key`, which must pass `isValid`.
  func value<Value: Decodable>(
    _ key: String, where isValid: (Value) -> Bool = { _ in true }
  ) throws -> Value {
    unread.remove(key)
    guard let value = try? container.decode(Value.self, forKey: Key(stringValue: key)),
      isValid(value)
    else { throw Flaw("Its '\(path(to: key))' is missing or not valid.") }
    return value
  }

  /// Whether `key` has a value. Absent and null mean the same.
  func has(_ key: String) -> Bool {
    unread.remove(key)
    return (try? container.decodeNil(forKey: Key(stringValue: key))) == false
  }

  func require(_ key: String, toBe constant: String) throws {
    let _: String = try value(key) { $0 == constant }
  }

  func positive<Number: Decodable & Numeric & Comparable>(_ key: String) throws -> Number {
    try value(key) { $0 > 0 }
  }

  func digest(_ key: String) throws -> String {
    try value(key) { Sha256.isValid($0) }
  }

  func record<Record>(_ key: String, _ read: (Fields) throws -> Record) throws -> Record {
    try (value(key) as Object).fields.readAll(read)
  }

  func records<Record>(_ key: String, _ read: (Fields) throws -> Record) throws -> [Record] {
    try (value(key) as [Object]).map { try $0.fields.readAll(read) }
  }

  /// Swift 6.0's `JSONDecoder` traps on a key that is not valid text, but throws on such a value.
  /// So every string in a document is first decoded as a value.
  private static func hasValidStrings(_ json: Data) -> Bool {
    var list = Data("[".utf8)
    var (isInString, isEscaped) = (false, false)
    for byte in json {
      let isQuote = byte == UInt8(ascii: "\"") && !isEscaped
      if isInString || isQuote { list.append(byte) }
      if isInString && isQuote { list.append(UInt8(ascii: ",")) }
      isInString = isInString != isQuote
      isEscaped = isInString && !isEscaped && byte == UInt8(ascii: "\\")
    }
    list.append(contentsOf: "\"\"]".utf8)
    // A zero byte would make the decoder take the document for UTF-16, and find other strings.
    return !json.contains(0) && (try? JSONDecoder().decode([String].self, from: list)) != nil
  }

  private func readAll<Record>(_ read: (Fields) throws -> Record) throws -> Record {
    let record = try read(self)
    if let key = unread.min() { throw Flaw("It has the unknown key '\(path(to: key))'.") }
    return record
  }

  private func path(to key: String) -> String {
    let parents = container.codingPath.map { $0.intValue?.description ?? $0.stringValue }
    return (parents + [key]).joined(separator: ".")
  }

  private struct Object: Decodable {
    let fields: Fields

    init(from decoder: any Decoder) throws {
      fields = Fields(try decoder.container(keyedBy: Key.self))
    }
  }

  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }
}
