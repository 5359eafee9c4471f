/// Decoded 8-bit sRGB pixels, as a camera or a decoder lays them out.
public struct Pixels: Equatable, Sendable {
  /// The order of a pixel's bytes. An `x` is ignored. An `a` is alpha that is not premultiplied,
  /// and is laid on white.
  public enum Layout: CaseIterable, Sendable {
    case rgb, bgr, rgbx, bgrx, rgba, bgra

    public var bytesPerPixel: Int { self == .rgb || self == .bgr ? 3 : 4 }

    var redOffset: Int { self == .rgb || self == .rgbx || self == .rgba ? 0 : 2 }
    var hasAlpha: Bool { self == .rgba || self == .bgra }
  }

  public let bytes: [UInt8]
  public let width: Int
  public let height: Int
  public let bytesPerRow: Int
  public let layout: Layout
  public let orientation: Orientation

  /// - Parameters:
  ///   - width: As stored, before `orientation` applies. So is `height`.
  ///   - bytesPerRow: By default, rows have no padding. The last row never needs any.
  public init(
    bytes: [UInt8], width: Int, height: Int, bytesPerRow: Int? = nil,
    layout: Layout = .rgb, orientation: Orientation = .up
  ) throws {
    try Self.checkArea(width: width, height: height)
    let rowLength = width * layout.bytesPerPixel
    let bytesPerRow = bytesPerRow ?? rowLength
    guard bytesPerRow >= rowLength, bytes.count >= rowLength,
      (bytes.count - rowLength) / bytesPerRow >= height - 1
    else {
      throw EdgeCaseError.invalidInput(
        "\(bytes.count) bytes in rows of \(bytesPerRow) do not hold \(width) × \(height) "
          + "\(layout) pixels.")
    }
    self.bytes = bytes
    self.width = width
    self.height = height
    self.bytesPerRow = bytesPerRow
    self.layout = layout
    self.orientation = orientation
  }

  /// Refuses a size before any memory is set aside for it.
  static func checkArea(width: Int, height: Int) throws {
    guard width > 0, height > 0 else {
      throw EdgeCaseError.invalidInput("A photo of \(width) × \(height) has no pixels.")
    }
    guard width <= Limits.pixels / height else {
      throw EdgeCaseError.limitExceeded(
        "A photo of \(width) × \(height) is over the limit of \(Limits.pixels) pixels.")
    }
  }
}
