import Foundation

/// A private temporary folder, which is deleted with the last reference to it.
final class ScratchFolder: Sendable {
  let url = FileManager.default.temporaryDirectory
    .appendingPathComponent("edge-case-\(UUID().uuidString)", isDirectory: true)

  init() throws { try Disk.createPrivateFolder(url) }

  deinit { try? FileManager.default.removeItem(at: url) }
}
