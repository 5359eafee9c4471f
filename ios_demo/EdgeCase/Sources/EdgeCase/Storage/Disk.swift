import Foundation

/// Reads with a limit, and writes that a kill or a full disk cannot leave half done.
package enum Disk {
  static let draftExtension = "partial"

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

  /// Replaces the file at `url` by `data`, entirely or not at all.
  ///
  /// `Data.write(options: .atomic)` would not do: a library must know the name of a draft that a
  /// kill left behind, so that it can delete it.
  static func write(_ data: Data, to url: URL) throws {
    try attempt("write", url) {
      let target = url.resolvingSymlinksInPath()  // Write through a symbolic link, not over it.
      let draft = draft(beside: target)
      try FileManager.default.createDirectory(
        at: target.deletingLastPathComponent(), withIntermediateDirectories: true)
      defer { unlink(draft.path) }
      try data.write(to: draft, options: .withoutOverwriting)
      let handle = try FileHandle(forWritingTo: draft)
      try handle.synchronize()
      try handle.close()
      guard rename(draft.path, target.path) == 0 else { throw lastSystemError() }
    }
  }

  /// A new name in the same folder, and so on the same volume, from which a rename is atomic.
  package static func draft(beside url: URL) -> URL {
    url.deletingLastPathComponent()
      .appendingPathComponent(".\(UUID().uuidString).\(draftExtension)")
  }

  static func lastSystemError() -> NSError {
    let code = errno
    return NSError(
      domain: NSPOSIXErrorDomain, code: Int(code),
      userInfo: [NSLocalizedDescriptionKey: String(cString: strerror(code))])
  }
}
