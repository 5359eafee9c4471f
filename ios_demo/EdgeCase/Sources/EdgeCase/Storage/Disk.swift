import Foundation

/// The file system, with errors that name the file.
enum Disk {
  static let privateMode: mode_t = 0o600

  /// Reports the system's errors as a refusal that names the file.
  static func attempt<Result>(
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

  static func exists(_ url: URL) -> Bool {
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

  /// Replaces any file at `destination`, atomically.
  static func move(_ url: URL, to destination: URL) throws {
    _ = try attempt("rename", url) { try check(rename(url.path, destination.path)) }
  }

  /// Deletes a file, if it exists.
  static func delete(_ url: URL) throws {
    try attempt("delete", url) {
      guard unlink(url.path) == 0 || errno == ENOENT else { throw lastSystemError() }
    }
  }

  /// Opens or creates a file that only its owner can read, whatever the umask.
  static func openPrivate(_ url: URL, flags: Int32) throws -> Int32 {
    let descriptor = try check(open(url.path, flags | O_CREAT | O_CLOEXEC, privateMode))
    fchmod(descriptor, privateMode)  // Refused for another owner's file, whose mode then stands.
    return descriptor
  }

  /// The result of a system call that succeeded.
  @discardableResult
  static func check(_ result: Int32) throws -> Int32 {
    guard result >= 0 else { throw lastSystemError() }
    return result
  }

  static func lastSystemError() -> NSError {
    let code = errno
    return NSError(
      domain: NSPOSIXErrorDomain, code: Int(code),
      userInfo: [NSLocalizedDescriptionKey: String(cString: strerror(code))])
  }
}
