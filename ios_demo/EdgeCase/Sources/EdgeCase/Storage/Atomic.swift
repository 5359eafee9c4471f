import Foundation

/// Writes that a kill, a power cut or a full disk cannot leave half done.
enum Atomic {
  /// Replaces the file at `url` by `data`, entirely or not at all.
  static func write(_ data: Data, to url: URL) throws {
    try Disk.attempt("write", url) {
      let target = url.resolvingSymlinksInPath()  // Write through a symbolic link, not over it.
      let (folder, draft) = (target.deletingLastPathComponent(), draft(beside: target))
      try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
      defer { unlink(draft.path) }
      try writeAndSync(data, to: Disk.check(open(draft.path, O_WRONLY | O_CREAT | O_EXCL, 0o666)))
      try Disk.move(draft, to: target)
      try sync(folder: folder)
    }
  }

  /// Writes a draft that only its owner can ever read, and waits until it is on the disk.
  static func writePrivateDraft(_ data: Data, to url: URL) throws {
    try Disk.attempt("write", url) {
      try writeAndSync(data, to: Disk.openPrivate(url, flags: O_WRONLY | O_TRUNC))
    }
  }

  /// Waits until the names in a folder are on the disk.
  static func sync(folder: URL) throws {
    try Disk.attempt("sync", folder) {
      let descriptor = try Disk.check(open(folder.path, O_RDONLY | O_CLOEXEC))
      defer { close(descriptor) }
      try Disk.check(fsync(descriptor))
    }
  }

  /// A new name in the same folder, and so on the same volume, from which a rename is atomic.
  static func draft(beside url: URL) -> URL {
    url.deletingLastPathComponent().appendingPathComponent(".\(UUID().uuidString).partial")
  }

  private static func writeAndSync(_ data: Data, to descriptor: Int32) throws {
    defer { close(descriptor) }
    try FileHandle(fileDescriptor: descriptor).write(contentsOf: data)
    try Disk.check(fsync(descriptor))
  }
}
