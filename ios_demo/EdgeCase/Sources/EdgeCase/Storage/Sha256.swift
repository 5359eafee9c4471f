import Foundation

#if canImport(CryptoKit)
import CryptoKit
#else
private typealias SHA256 = PortableSha256
#endif

/// SHA-256 hashes, in lower-case hex.
enum Sha256 {
  static func of(_ data: Data) -> String {
    var hasher = SHA256()
    hasher.update(data: data)
    return hex(hasher.finalize())
  }

  /// Maps the file, so that a large model does not count towards the app's memory.
  static func ofFile(_ url: URL) throws -> String {
    of(try Disk.attempt("read", url) { try Data(contentsOf: url, options: .alwaysMapped) })
  }

  static func isValid(_ text: some StringProtocol) -> Bool {
    text.utf8.count == 64 && text.utf8.allSatisfy("0123456789abcdef".utf8.contains)
  }

  private static func hex(_ bytes: some Sequence<UInt8>) -> String {
    bytes.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined()
  }
}
