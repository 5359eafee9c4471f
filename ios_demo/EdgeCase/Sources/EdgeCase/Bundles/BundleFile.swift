import Foundation

/// A file of a bundle.
public struct BundleFile: Sendable {
  /// Relative to the bundle's folder, which it cannot leave.
  public let path: String
  public let bytes: Int
  public let sha256: String

  init(_ fields: Fields) throws {
    path = try fields.value("path", where: Self.isPlainPath)
    bytes = try fields.value("bytes") { $0 >= 0 }
    sha256 = try fields.digest("sha256")
  }

  /// The file's URL in `folder`, if the file is as it was exported.
  @discardableResult
  package func verified(in folder: URL) throws -> URL {
    let url = folder.appendingPathComponent(path)
    func damage(_ problem: String) -> EdgeCaseError {
      .damagedFile("\(url.path) \(problem). Copy or export the bundle again.")
    }
    guard Disk.exists(url) else { throw damage("is missing") }
    let size = try Disk.size(of: url)
    guard size == bytes else { throw damage("has \(size) bytes, not \(bytes)") }
    guard try Sha256.ofFile(url) == sha256 else {
      throw damage("was altered: its SHA-256 hash is not the manifest's")
    }
    return url
  }

  static func isPlainPath(_ path: String) -> Bool {
    func isWord(_ scalar: Unicode.Scalar) -> Bool {
      scalar == "_" || scalar.isASCII && CharacterSet.alphanumerics.contains(scalar)
    }
    return path.unicodeScalars.split(separator: "/", omittingEmptySubsequences: false).allSatisfy {
      $0.first.map(isWord) == true && $0.allSatisfy { isWord($0) || $0 == "." || $0 == "-" }
    }
  }
}
