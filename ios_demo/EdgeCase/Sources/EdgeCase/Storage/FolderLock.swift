import Foundation

/// The sole right to change a folder, among all tasks, processes and SDKs.
///
/// It is a POSIX record lock on the file `.lock`, which is what Python and Java take. The system
/// releases it when its holder is killed.
///
/// iOS kills an app that it suspends with a lock in an App Group's folder. So the holder asks for
/// time in the background, lets go if that runs out, and takes the lock again for its next change.
final class FolderLock: @unchecked Sendable {
  /// What shows that a folder has changed.
  private struct Contents: Equatable {
    let names: Set<String>
    let modified: Date?

    init(of folder: URL) throws {
      names = Set(try FileManager.default.contentsOfDirectory(atPath: folder.path))
      modified =
        try FileManager.default.attributesOfItem(atPath: folder.resolvingSymlinksInPath().path)[
          .modificationDate] as? Date
    }
  }

  private enum State {
    case held(returnTime: @Sendable () -> Void)
    /// With the folder as it was left, if that could be read.
    case suspended(Contents?)
    case released
  }

  static let fileName = ".lock"

  private static let retryInterval = Duration.milliseconds(10)
  /// A record lock does not keep out its own process, and ends when that closes any descriptor of
  /// the file. So only the task that has claimed a folder here opens its file.
  private static let claims = Claims()

  private let folder: URL
  private let identity: [Int]
  private let descriptor: Int32
  /// Guards `state`, and keeps the lock from being let go in the middle of a change.
  private let mutex = NSRecursiveLock()
  private var state = State.released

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
      (self.folder, self.identity, self.descriptor) = (folder, identity, descriptor)
    } catch {
      Self.claims.remove(identity)
      throw error
    }
    mutex.withLock { askForTime() }
  }

  /// Makes a change to the folder, unless another process has come between it and the last one.
  func holding<Value>(_ change: () throws -> Value) throws -> Value {
    try mutex.withLock {
      if case .suspended(let left) = state { try resume(expecting: left) }
      return try change()
    }
  }

  func release() {
    mutex.withLock {
      close(descriptor)
      leave(for: .released)
    }
    Self.claims.remove(identity)
  }

  private func askForTime() {
    state = .held(returnTime: BackgroundTime.request { [weak self] in self?.suspend() })
  }

  private func leave(for next: State) {
    if case .held(let returnTime) = state { returnTime() }
    state = next
  }

  private func suspend() {
    mutex.withLock {
      guard case .held = state else { return }
      let left = try? Contents(of: folder)
      lockf(descriptor, F_ULOCK, 0)
      leave(for: .suspended(left))
    }
  }

  private func resume(expecting left: Contents?) throws {
    let isTaken = try Disk.attempt("lock", folder) { try Self.take(descriptor) }
    guard isTaken, let left, left == (try? Contents(of: folder)) else {
      lockf(descriptor, F_ULOCK, 0)
      throw EdgeCaseError.storageError(
        "Another process used \(folder.path) while this app was suspended in mid-edit. "
          + "The edit changed nothing. Make it again.")
    }
    askForTime()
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
