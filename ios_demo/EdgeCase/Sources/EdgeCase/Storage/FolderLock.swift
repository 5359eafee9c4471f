import Foundation

/// An exclusive `flock`, the lock that Python takes. It keeps out other tasks and other processes,
/// and the system releases it when its holder is killed.
enum FolderLock {
  private static let retryInterval = Duration.milliseconds(10)

  static func holding<Result>(_ url: URL, _ body: () async throws -> Result) async throws -> Result
  {
    let descriptor = try Disk.attempt("open", url) {
      let descriptor = open(url.path, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
      guard descriptor >= 0 else { throw Disk.lastSystemError() }
      return descriptor
    }
    defer { close(descriptor) }
    // A blocking wait could not be cancelled, and could take the thread that the holder needs.
    while try !Disk.attempt("lock", url, { try take(descriptor) }) {
      try await Task.sleep(for: retryInterval)
    }
    return try await body()
  }

  private static func take(_ descriptor: Int32) throws -> Bool {
    if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { return true }
    guard errno == EWOULDBLOCK else { throw Disk.lastSystemError() }
    return false
  }
}
