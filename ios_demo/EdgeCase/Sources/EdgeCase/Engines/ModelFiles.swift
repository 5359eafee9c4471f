import Foundation

/// A private copy of one format's files, checked against their hashes. A native runtime can trust
/// them, whatever becomes of the bundle's folder.
///
/// The copy is deleted with the last of these values. An engine that opens a file after its `load`
/// has returned must therefore keep the value, and not only a URL.
public struct ModelFiles: Sendable {
  public let format: Format
  public let signatures: PerGraph<Signature>
  /// The graphs to load.
  public internal(set) var graphs: [Graph]
  private let copy: ScratchFolder

  /// Within one of Apple's volumes, a copy shares its original's blocks and takes no room.
  init(verifying format: Format, of manifest: Manifest, in folder: URL) throws {
    self.format = format
    signatures = manifest.graphs
    graphs = signatures.held
    copy = try ScratchFolder()
    for file in format.files {
      try Task.checkCancellation()
      try file.copy(from: folder, to: copy.url)
    }
  }

  /// The file or package that holds a graph. All graphs may be in one.
  public func url(of graph: Graph) -> URL {
    copy.url.appendingPathComponent(format.entries[graph].path)
  }

  /// The graph's method or function there, if it holds several.
  public func function(of graph: Graph) -> String? { format.entries[graph].function }

  /// A hash of the contents of `url(of:)`.
  func fingerprint(of graph: Graph) -> String {
    Sha256.of(Data(format.files(of: graph).map(\.sha256).joined().utf8))
  }
}
