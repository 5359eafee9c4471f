import Foundation

/// A file of a bundle.
public struct BundleFile: Decodable, Sendable {
  /// Relative to the bundle's folder, which it cannot leave.
  public let path: String
  public let bytes: Int
  public let sha256: String

  func isPresent(in folder: URL) -> Bool { Disk.exists(folder.appendingPathComponent(path)) }

  /// The file's contents, if they are as they were exported.
  func read(in folder: URL) throws -> Data {
    let url = try sized(in: folder)
    let data = try Disk.read(url, limit: bytes)
    try check(hash: Sha256.of(data), of: url)
    return data
  }

  /// Copies the file to the same path in `destination`. It is the copy that is hashed, so the
  /// original may change at any moment.
  func copy(from folder: URL, to destination: URL) throws {
    let (url, copy) = (try sized(in: folder), destination.appendingPathComponent(path))
    try Disk.attempt("copy", url) {
      try FileManager.default.createDirectory(
        at: copy.deletingLastPathComponent(), withIntermediateDirectories: true)
      guard !Disk.exists(copy) else { return }  // A manifest may list a file twice.
      try FileManager.default.copyItem(at: url.resolvingSymlinksInPath(), to: copy)
    }
    try check(hash: Sha256.ofFile(copy), of: url)
  }

  func validate() throws {
    try Self.validate(path: path)
    try Flaw.unless(
      bytes >= 0 && Sha256.isValid(sha256), "The size or hash of \(path) is not valid.")
  }

  static func validate(path: String) throws {
    func isWord(_ scalar: Unicode.Scalar) -> Bool {
      scalar == "_" || scalar.isASCII && CharacterSet.alphanumerics.contains(scalar)
    }
    let parts = path.unicodeScalars.split(separator: "/", omittingEmptySubsequences: false)
    let isPlain = parts.allSatisfy {
      $0.first.map(isWord) == true && $0.allSatisfy { isWord($0) || $0 == "." || $0 == "-" }
    }
    try Flaw.unless(isPlain, "\(path.debugDescription) is not a plain path inside the bundle.")
  }

  private func sized(in folder: URL) throws -> URL {
    let url = folder.appendingPathComponent(path)
    guard Disk.exists(url) else { throw damage(url, "is missing") }
    let size = try Disk.size(of: url)
    guard size == bytes else { throw damage(url, "has \(size) bytes, not \(bytes)") }
    return url
  }

  private func check(hash: String, of url: URL) throws {
    guard hash == sha256 else {
      throw damage(url, "was altered: its SHA-256 hash is not the manifest's")
    }
  }

  private func damage(_ url: URL, _ problem: String) -> EdgeCaseError {
    .damagedFile("\(url.path) \(problem). Copy or export the bundle again.")
  }
}
