import Foundation

/// The sole right to change a folder, among all tasks, processes and SDKs.
///
/// It is a POSIX record lock on the file `.lock`, which is what Python and Java take. The system
/// releases it when its holder is killed.
struct FolderLock {
  static let fileName = ".lock"

  private static let retryInterval = Duration.milliseconds(10)
  /// A record lock does not keep out its own process, and ends when that closes any descriptor of
  /// the file. So only the task that has claimed a folder here opens its file.
  private static let claims = Claims()

  private let identity: [Int]
  private let descriptor: Int32

  /// Waits for the lock, which the caller must release.
  init(_ folder: URL) async throws {
    let url = folder.appendingPathComponent(Self.fileName)
    let identity = try Self.identity(of: folder)
    try await Self.wait { Self.claims.insert(identity) }
    do {
      let descriptor = try Disk.attempt("open", url) { try Disk.openPrivate(url, flags: O_RDWR) }
      do {
        try await Self.wait { try Disk.attempt("lock", url) { try Self.take(descriptor) } }
      } catch {
        close(descriptor)
        throw error
      }
      (self.identity, self.descriptor) = (identity, descriptor)
    } catch {
      Self.claims.remove(identity)
      throw error
    }
  }

  func release() {
    close(descriptor)
    Self.claims.remove(identity)
  }

  /// A blocking wait could not be cancelled, and could take the thread that the holder needs.
  private static func wait(until isFree: () throws -> Bool) async throws {
    while try !isFree() { try await Task.sleep(for: retryInterval) }
  }

  private static func take(_ descriptor: Int32) throws -> Bool {
    if lockf(descriptor, F_TLOCK, 0) == 0 { return true }
    guard errno == EAGAIN || errno == EACCES else { throw Disk.lastSystemError() }
    return false
  }

  /// The same for every path that leads to the folder.
  private static func identity(of folder: URL) throws -> [Int] {
    var status = stat()
    _ = try Disk.attempt("open", folder) { try Disk.check(stat(folder.path, &status)) }
    return [Int(truncatingIfNeeded: status.st_dev), Int(truncatingIfNeeded: status.st_ino)]
  }
}

private final class Claims: @unchecked Sendable {
  private let lock = NSLock()
  private var folders = Set<[Int]>()

  /// Whether the folder was free.
  func insert(_ folder: [Int]) -> Bool { lock.withLock { folders.insert(folder).inserted } }

  func remove(_ folder: [Int]) { lock.withLock { _ = folders.remove(folder) } }
}
