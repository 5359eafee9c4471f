import Foundation

public enum EngineName: String, CaseIterable, Codable, Sendable {
  case executorch, onnx, coreml
}

public enum Precision: String, Codable, Sendable {
  case fp32, fp16, int8
}

/// The two graphs, for one engine at one precision.
public struct Format: Sendable {
  /// Where a graph is: a file or package, and the method or function if that holds several.
  public struct Entry: Sendable {
    public let path: String
    public let function: String?
  }

  public let engine: EngineName
  public let precision: Precision
  public let entries: PerGraph<Entry>
  public let files: [BundleFile]
  /// The versions of the packages that wrote the files.
  public let exporter: [String: String]
  /// For Core ML: 16 (two packages) or 18 (one, with two functions).
  public let minimumIOS: Int?
  /// The error that an output may have, as a share of the reference's largest value.
  public let tolerance: Double

  /// The file that is this graph's entry, or the files of the package that is.
  func files(of graph: Graph) -> [BundleFile] {
    files.filter { "\($0.path)/".hasPrefix("\(entries[graph].path)/") }
  }

  init(_ fields: Fields) throws {
    engine = try fields.value("engine")
    precision = try fields.value("precision")
    entries = try fields.record("entries") { graphs in
      try PerGraph(graphs) { entry in
        Entry(
          path: try entry.value("path", where: BundleFile.isPlainPath),
          function: try entry.has("function") ? entry.value("function") : nil)
      }
    }
    files = try fields.records("files", BundleFile.init)
    exporter = try fields.value("exporter")
    minimumIOS = try fields.has("minimum_ios") ? fields.value("minimum_ios") : nil
    tolerance = try fields.record("parity", Self.readTolerance)
    if fields.has("delegation") { try fields.record("delegation", Self.checkDelegation) }
    for graph in Graph.allCases {
      try Flaw.unless(!files(of: graph).isEmpty, "\(entries[graph].path) is not among its files.")
    }
  }

  private static func readTolerance(_ parity: Fields) throws -> Double {
    let _: String = try parity.value("checked_with", where: ["runtime", "interpreter"].contains)
    let _: String = try parity.value("photos", where: ["data", "generated"].contains)
    let _: [String: Double] = try parity.value("errors")
    let _: [Int] = try [parity.value("labels_equal"), parity.value("labels_compared")]
    return try parity.positive("tolerance")
  }

  private static func checkDelegation(_ graphs: Fields) throws {
    for graph in Graph.allCases where graphs.has(graph.rawValue) {
      let _: (Int, [String: Int]) = try graphs.record(graph.rawValue) {
        (try $0.value("calls"), try $0.value("left_out"))
      }
    }
  }
}
