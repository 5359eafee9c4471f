import Foundation

public enum EngineName: String, CaseIterable, Codable, Sendable {
  case executorch, onnx, coreml
}

public enum Precision: String, Codable, Sendable {
  case fp32, fp16, int8
}

/// The graphs, for one engine at one precision.
public struct Format: Decodable, Sendable {
  /// Where a graph is: a file or package, and the method or function if that holds several.
  public struct Entry: Decodable, Sendable {
    public let path: String
    public let function: String?
  }

  private struct Parity: Decodable {
    let tolerance: Double
  }

  private enum CodingKeys: String, CodingKey {
    case engine, precision, entries, files, parity
    case versions = "exporter"
    case minimumIOS = "minimum_ios"
  }

  public let engine: EngineName
  public let precision: Precision
  public let entries: PerGraph<Entry>
  public let files: [BundleFile]
  /// For Core ML: 16 (a package for each graph) or 18 (one, with a function for each).
  public let minimumIOS: Int?

  private let versions: [String: IfKnown<String>]
  private let parity: Parity

  /// The versions of the packages that wrote the files.
  public var exporter: [String: String] { versions.compactMapValues(\.value) }
  /// The error that an output may have, as a share of the reference's largest value.
  public var tolerance: Double { parity.tolerance }

  /// The file that is this graph's entry, or the files of the package that is.
  func files(of graph: Graph) -> [BundleFile] {
    files.filter { "\($0.path)/".hasPrefix("\(entries[graph].path)/") }
  }

  func validate() throws {
    for file in files { try file.validate() }
    for graph in entries.held {
      try BundleFile.validate(path: entries[graph].path)
      try Flaw.unless(!files(of: graph).isEmpty, "\(entries[graph].path) is not among its files.")
    }
    try Flaw.unless(tolerance > 0, key: "parity.tolerance")
  }
}

/// An item of a manifest's `formats`, which may be for an engine or precision of a later release.
struct ListedFormat: Decodable {
  private struct Kind: Decodable {
    let engine: String
    let precision: String
  }

  let known: Format?

  init(from decoder: any Decoder) throws {
    let kind = try Kind(from: decoder)
    let isKnown =
      EngineName(rawValue: kind.engine) != nil && Precision(rawValue: kind.precision) != nil
    known = isKnown ? try Format(from: decoder) : nil
  }
}
