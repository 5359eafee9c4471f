import Foundation

/// A bundle's checked `manifest.json`: all that an SDK needs to know of it.
public struct Manifest: Sendable {
  package static let fileName = "manifest.json"

  /// A hash of the source model. It survives a new export, engine or precision.
  public let identity: String
  public let backbone: String
  public let adapter: String
  /// The side of the square that the graphs take, in pixels.
  public let imageSize: Int
  public let graphs: PerGraph<Signature>
  public let defaults: Defaults
  public let formats: [Format]
  /// Inputs and the PyTorch model's outputs, for checking parity on a phone.
  public let reference: BundleFile

  let lengths: VectorLengths

  /// Reads the manifest of the bundle in `folder`. The model files are not looked at.
  public init(folder: URL) throws {
    let url = folder.appendingPathComponent(Self.fileName)
    guard Disk.exists(url) else {
      throw EdgeCaseError.invalidInput(
        "\(folder.path) is not a bundle: it has no \(Self.fileName). `edge-case export` makes one.")
    }
    self = try Schema.bundle.readFile(url, limit: Limits.manifestBytes) { try Manifest($0) }
  }

  /// The first format for `engine`, at `precision` if one is given.
  public func format(for engine: EngineName, precision: Precision? = nil) throws -> Format {
    let found = formats.first { $0.engine == engine && $0.precision == precision ?? $0.precision }
    guard let found else {
      let wanted = [engine.rawValue, precision?.rawValue].compactMap { $0 }.joined(separator: " ")
      let held = formats.map { "\($0.engine) \($0.precision)" }.joined(separator: ", ")
      throw EdgeCaseError.engineUnavailable(
        "The bundle has no \(wanted) format, only: \(held). Export it with `--to \(engine)`.")
    }
    return found
  }

  private init(_ fields: Fields) throws {
    (identity, backbone, adapter) = try fields.record("model") { model in
      let _: [(String, Int)] = try model.records("sites") {
        (try $0.value("name"), try $0.positive("channels"))
      }
      return (try model.digest("identity"), try model.value("backbone"), try model.value("adapter"))
    }
    imageSize = try fields.record("preprocessing") { steps in
      try steps.require("color", toBe: "srgb")
      try steps.require("crop", toBe: "center-square")
      try steps.require("filter", toBe: "bilinear-antialiased")
      return try steps.value("size") { Limits.imageSizes.contains($0) }
    }
    graphs = try fields.record("graphs") { try PerGraph($0, Signature.init) }
    lengths = try VectorLengths(graphs, imageSize: imageSize)
    defaults = try fields.record("defaults", Defaults.init)
    formats = try fields.records("formats", Format.init)
    reference = try fields.record("reference", BundleFile.init)
    try Flaw.unless(!formats.isEmpty, "It lists no formats.")
  }
}
