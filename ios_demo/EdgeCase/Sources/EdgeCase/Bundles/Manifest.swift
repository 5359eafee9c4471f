import Foundation

/// A bundle's checked `manifest.json`: all that an SDK needs to know of it.
public struct Manifest: Sendable {
  static let schema = Schema(kind: "bundle", version: 2)

  private static let fileName = "manifest.json"

  /// A hash of the source model. It survives a new export, engine or precision.
  public var identity: String { contents.model.identity }
  public var backbone: String { contents.model.backbone }
  public var adapter: String { contents.model.adapter }
  /// The side of the square that the graphs take, in pixels.
  public var imageSize: Int { contents.preprocessing.size }
  public var graphs: PerGraph<Signature> { contents.graphs }
  public var defaults: Defaults { contents.defaults }
  /// Those whose engine and precision this release knows.
  public var formats: [Format] { contents.formats.compactMap(\.known) }
  /// Inputs and the PyTorch model's outputs, for checking parity on a phone.
  public var reference: BundleFile { contents.reference }
  /// What empty rooms look like, if the model was shown any. A copy of the bundle needs it.
  public var background: BundleFile? { contents.background }

  /// Whether it has the graph that finding needs.
  public var canFind: Bool { graphs.cells != nil }

  var lengths: VectorLengths { VectorLengths(graphs.context) }
  var cellSizes: CellSizes? { CellSizes(graphs) }

  private let contents: Contents

  /// Reads the manifest of the bundle in `folder`. The model files are not looked at.
  public init(folder: URL) throws {
    let url = folder.appendingPathComponent(Self.fileName)
    guard Disk.exists(url) else {
      throw EdgeCaseError.invalidInput(
        "\(folder.path) is not a bundle: it has no \(Self.fileName). `edge-case export` makes one.")
    }
    contents = try Self.schema.decodeFile(
      Disk.read(url, limit: Limits.manifestBytes), source: url.path)
  }

  /// The first format for `engine`, at `precision` if one is given.
  ///
  /// - Parameter folder: A copy of the bundle. Formats that it has files of come first.
  public func format(
    for engine: EngineName, precision: Precision? = nil, in folder: URL? = nil
  ) throws -> Format {
    let found = formats.filter { $0.engine == engine && $0.precision == precision ?? $0.precision }
    guard let first = found.first else {
      let wanted = [engine.rawValue, precision?.rawValue].compactMap { $0 }.joined(separator: " ")
      let held = formats.map { "\($0.engine) \($0.precision)" }.joined(separator: ", ")
      throw EdgeCaseError.engineUnavailable(
        "The bundle has no \(wanted) format, only: \(held.isEmpty ? "a later release's" : held). "
          + "Export it with `--to \(engine)`.")
    }
    guard let folder else { return first }
    return found.first { $0.files.contains { $0.isPresent(in: folder) } } ?? first
  }

  /// Refuses a bundle that cannot find.
  @discardableResult
  func cellSizesForFinding() throws -> CellSizes {
    guard let cellSizes else {
      throw EdgeCaseError.engineUnavailable(
        "This bundle cannot find things: it has no graph for cells. Export it again, without "
          + "--no-find. Its profiles and libraries will keep working.")
    }
    return cellSizes
  }
}

private struct Contents: Record {
  struct Model: Decodable {
    let identity: String
    let backbone: String
    let adapter: String
  }

  struct Preprocessing: Decodable {
    let size: Int
    let color: String
    let crop: String
    let filter: String
  }

  let model: Model
  let preprocessing: Preprocessing
  let graphs: PerGraph<Signature>
  let defaults: Defaults
  let formats: [ListedFormat]
  let reference: BundleFile
  let background: BundleFile?

  func validate() throws {
    try Flaw.unless(Sha256.isValid(model.identity), key: "model.identity")
    try Flaw.unless(Limits.imageSizes.contains(preprocessing.size), key: "preprocessing.size")
    try Flaw.unless(preprocessing.color == "srgb", key: "preprocessing.color")
    try Flaw.unless(preprocessing.crop == "center-square", key: "preprocessing.crop")
    try Flaw.unless(preprocessing.filter == "bilinear-antialiased", key: "preprocessing.filter")
    try graphs.validate(imageSize: preprocessing.size)
    try defaults.validate()
    try Flaw.unless(!formats.isEmpty, "It lists no formats.")
    for format in formats.compactMap(\.known) {
      try format.validate()
      try Flaw.unless(
        format.entries.held == graphs.held,
        "The graph 'cells' must be both in `graphs` and in the entries of \(format.engine) "
          + "\(format.precision), or in neither.")
    }
    try reference.validate()
    try background?.validate()
  }
}
