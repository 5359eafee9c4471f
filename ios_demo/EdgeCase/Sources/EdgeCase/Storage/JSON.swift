import Foundation

/// Foundation's JSON decoder, with its errors as flaws. It passes over keys that a type lacks.
enum JSON {
  private static let (quote, backslash) = (UInt8(ascii: "\""), UInt8(ascii: "\\"))

  static func decode<Value: Decodable>(_ type: Value.Type, from json: Data) throws -> Value {
    guard hasValidStrings(json) else { throw Flaw("It is cut short, or is not valid text.") }
    do {
      return try JSONDecoder().decode(type, from: json)
    } catch DecodingError.keyNotFound(let key, let context) {
      throw flaw(at: context.codingPath + [key])
    } catch DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context),
      DecodingError.dataCorrupted(let context)
    {
      throw flaw(at: context.codingPath)
    }
  }

  /// `json` without its white space, except for that in strings if `keepingStrings`.
  static func compacted(_ json: Data, keepingStrings: Bool) -> Data {
    let whitespace = Array(" \t\r\n".utf8)
    var kept: [UInt8] = []
    scan(json) { byte, isInString in
      if isInString && keepingStrings || !whitespace.contains(byte) { kept.append(byte) }
    }
    return Data(kept)
  }

  /// Swift 6.0's `JSONDecoder` traps on a key that is not valid text, but throws on such a value.
  /// So every string in a document is first decoded as a value.
  private static func hasValidStrings(_ json: Data) -> Bool {
    var list = Array("[".utf8)
    var wasInString = false
    scan(json) { byte, isInString in
      if isInString || wasInString { list.append(byte) }
      if wasInString && !isInString { list.append(UInt8(ascii: ",")) }
      wasInString = isInString
    }
    list += "\"\"]".utf8
    // A zero byte would make the decoder take the document for UTF-16, and find other strings.
    return !json.contains(0) && (try? JSONDecoder().decode([String].self, from: Data(list))) != nil
  }

  /// Visits each byte, and says whether a string is open after it.
  private static func scan(_ json: Data, _ visit: (UInt8, _ isInString: Bool) -> Void) {
    var (isInString, isEscaped) = (false, false)
    for byte in json {
      if byte == quote && !isEscaped { isInString.toggle() }
      isEscaped = isInString && !isEscaped && byte == backslash
      visit(byte, isInString)
    }
  }

  private static func flaw(at path: [any CodingKey]) -> Flaw {
    let keys = path.map { $0.intValue?.description ?? $0.stringValue }
    guard keys.isEmpty else { return Flaw(key: keys.joined(separator: ".")) }
    // Swift 6.0's decoder does not say where a number is that its type cannot hold.
    return Flaw("It is not a valid JSON object, or one of its numbers does not fit its key.")
  }
}

/// A value that is nil where the JSON holds something of another kind, as a later release's may.
struct IfKnown<Value: Decodable>: Decodable {
  let value: Value?

  init(from decoder: any Decoder) { value = try? decoder.singleValueContainer().decode(Value.self) }
}

extension IfKnown: Sendable where Value: Sendable {}
