/// Labels are any text, and are kept as given.
///
/// Two are the same if they are equal in NFC, which is what `String`'s `==` and hash test. Their
/// order is that of their UTF-8 bytes, which is not what its `<` tests.
enum Labels {
  static func check(_ label: String) throws {
    try Limits.enforce("A label", has: label.utf8.count, "bytes", limit: Limits.labelBytes)
    // Python also counts the four ASCII separators as white space, and must accept what we write.
    let isBlank = label.unicodeScalars.allSatisfy {
      $0.properties.isWhitespace || (0x1C...0x1F).contains($0.value)
    }
    if isBlank { throw EdgeCaseError.invalidInput("A label must be text that is not blank.") }
  }

  /// The checked labels of one context, in the order that every SDK uses.
  static func inOrder(_ labels: some Collection<String>) throws -> [String] {
    try Limits.enforce("The context", has: labels.count, "classes", limit: Limits.classes)
    var seen = Set<String>()
    for label in labels {
      try check(label)
      guard seen.insert(label).inserted else {
        throw EdgeCaseError.invalidInput("The label \(label.debugDescription) occurs twice.")
      }
    }
    return labels.sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  /// `inOrder` for labels that come from a file, where a bad one is damage.
  static func storedInOrder(_ labels: [String]) throws -> [String] {
    do {
      return try inOrder(labels)
    } catch EdgeCaseError.invalidInput(let message) {
      throw Flaw(message)
    }
  }
}
