import Foundation

/// Writes that a kill or a full disk cannot leave half done.
package enum Atomic {
  static let draftExtension = "partial"

  /// Replaces the file at `url` by `data`, entirely or not at all.
  ///
  /// `Data.write(options: .atomic)` would not do: a library must know the name of a draft that a
  /// kill left behind, so that it can delete it.
  static func write(_ data: Data, to url: URL) throws {
    try Disk.attempt("write", url) {
      let target = url.resolvingSymlinksInPath()  // Write through a symbolic link, not over it.
      let draft = draft(beside: target)
      try FileManager.default.createDirectory(
        at: target.deletingLastPathComponent(), withIntermediateDirectories: true)
      defer { unlink(draft.path) }
      try data.write(to: draft, options: .withoutOverwriting)
      let handle = try FileHandle(forWritingTo: draft)
      try handle.synchronize()
      try handle.close()
      guard rename(draft.path, target.path) == 0 else { throw Disk.lastSystemError() }
    }
  }

  /// A new name in the same folder, and so on the same volume, from which a rename is atomic.
  package static func draft(beside url: URL) -> URL {
    url.deletingLastPathComponent()
      .appendingPathComponent(".\(UUID().uuidString).\(draftExtension)")
  }
}
