/// What is wrong with a file's contents, raised by code that does not know which file it reads.
struct Flaw: Error {
  let message: String

  init(_ message: String) { self.message = message }

  init(key: String) { self.init("Its '\(key)' is missing or not valid.") }

  static func unless(_ condition: Bool, key: String) throws {
    if !condition { throw Flaw(key: key) }
  }

  static func unless(_ condition: Bool, _ message: @autoclosure () -> String) throws {
    if !condition { throw Flaw(message()) }
  }

  /// Reports a flaw that `body` finds as damage to `source`.
  static func blaming<Result>(_ source: String, _ body: () throws -> Result) throws -> Result {
    do {
      return try body()
    } catch let flaw as Flaw {
      throw EdgeCaseError.damagedFile("\(source) is damaged. \(flaw.message)")
    }
  }
}
