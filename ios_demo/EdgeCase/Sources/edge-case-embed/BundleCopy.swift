import EdgeCase
import Foundation

/// What an app needs of a bundle: its manifest unchanged, its reference file and one engine's files.
struct BundleCopy {
  private let source: URL
  private let files: [BundleFile]

  var bytes: Int { files.map(\.bytes).reduce(0, +) }

  init(of source: URL, engine: EngineName) throws {
    let manifest = try Manifest(folder: source)
    _ = try manifest.format(for: engine)
    self.source = source.resolvingSymlinksInPath()
    files = manifest.formats.filter { $0.engine == engine }.flatMap(\.files) + [manifest.reference]
    for file in files { try file.verified(in: source) }
  }

  /// Replaces an earlier copy, and nothing else.
  func write(to destination: URL) throws {
    let destination = destination.resolvingSymlinksInPath()
    let (manager, draft) = (FileManager.default, Disk.draft(beside: destination))
    defer { try? manager.removeItem(at: draft) }
    try Disk.attempt("write", destination) {
      let replaces = Disk.exists(destination)
      if replaces { try checkReplaceable(destination) }
      for path in Set(files.map(\.path) + [Manifest.fileName]) {
        let target = draft.appendingPathComponent(path)
        try manager.createDirectory(
          at: target.deletingLastPathComponent(), withIntermediateDirectories: true)
        try manager.copyItem(
          at: source.appendingPathComponent(path).resolvingSymlinksInPath(), to: target)
      }
      if replaces { try manager.removeItem(at: destination) }
      try manager.moveItem(at: draft, to: destination)
    }
  }

  private func checkReplaceable(_ folder: URL) throws {
    guard folder.path != source.path else {
      throw EdgeCaseError.invalidInput(
        "\(folder.path) is the bundle itself. Choose another folder.")
    }
    guard try folder.resourceValues(forKeys: [.isDirectoryKey]).isDirectory == true else {
      throw EdgeCaseError.invalidInput("\(folder.path) is not a folder, so it was left alone.")
    }
    let listed = (try? Manifest(folder: folder)).map { manifest in
      (manifest.formats.flatMap(\.files) + [manifest.reference]).map(\.path) + [Manifest.fileName]
    }
    for path in try FileManager.default.subpathsOfDirectory(atPath: folder.path) {
      let isOurs = listed?.contains { "\($0)/".hasPrefix("\(path)/") } ?? false
      guard isOurs || path.hasSuffix(".DS_Store") else {
        throw EdgeCaseError.invalidInput(
          "\(folder.path) holds \(path), which is not part of a bundle, so it was left alone. "
            + "Choose another folder, or remove it.")
      }
    }
  }
}
