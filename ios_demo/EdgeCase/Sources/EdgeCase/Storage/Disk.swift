import Foundation

/// The file system, with errors that name the file.
package enum Disk {
  /// Reports the system's errors as a refusal that names the file.
  package static func attempt<Result>(
    _ action: String, _ url: URL, _ body: () throws -> Result
  ) throws -> Result {
    guard url.isFileURL else { throw EdgeCaseError.invalidInput("\(url) is not a file URL.") }
    do {
      return try body()
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.storageError, "Cannot \(action) \(url.path)")
    }
  }

  package static func exists(_ url: URL) -> Bool {
    FileManager.default.fileExists(atPath: url.path)
  }

  /// Creates a folder that only its owner can read, unless it exists.
  static func createPrivateFolder(_ url: URL) throws {
    try attempt("create", url) {
      try FileManager.default.createDirectory(
        at: url, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
    }
  }

  /// The size of a regular file. Anything else is refused, since reading a pipe may never end.
  static func size(of url: URL) throws -> Int {
    try attempt("read", url) {
      let path = url.resolvingSymlinksInPath().path
      let attributes = try FileManager.default.attributesOfItem(atPath: path)
      guard attributes[.type] as? FileAttributeType == .typeRegular,
        let size = attributes[.size] as? UInt64
      else { throw EdgeCaseError.storageError("Cannot read \(url.path): it is not a file.") }
      return Int(size)
    }
  }

  static func read(_ url: URL, limit: Int) throws -> Data {
    try Limits.enforce(url.path, has: size(of: url), "bytes", limit: limit)
    return try attempt("read", url) { try Data(contentsOf: url) }
  }

  static func lastSystemError() -> NSError {
    let code = errno
    return NSError(
      domain: NSPOSIXErrorDomain, code: Int(code),
      userInfo: [NSLocalizedDescriptionKey: String(cString: strerror(code))])
  }
}
