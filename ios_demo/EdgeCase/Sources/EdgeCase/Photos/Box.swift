/// A rectangle, in fractions of the upright photo's width and height, from its top left corner.
public struct Box: Equatable, Sendable {
  /// A learned box often holds only the most telling part of its thing.
  private static let margin = 1.35
  /// A thinner box would cover none of any cell in float32.
  private static let leastSide = 1e-6

  public let x0: Double
  public let y0: Double
  public let x1: Double
  public let y1: Double

  public var width: Double { x1 - x0 }
  public var height: Double { y1 - y0 }
  /// As a share of the photo.
  public var area: Double { width * height }

  var corners: [Double] { [x0, y0, x1, y1] }
  var isValid: Bool {
    let stored = Box(corners: corners.roundedToFloat)
    let isInside = corners.allSatisfy { $0 >= 0 && $0 <= 1 }
    return isInside && min(stored.width, stored.height) >= Self.leastSide
  }

  public init(x0: Double, y0: Double, x1: Double, y1: Double) {
    (self.x0, self.y0, self.x1, self.y1) = (x0, y0, x1, y1)
  }

  init(corners: [Double]) {
    self.init(x0: corners[0], y0: corners[1], x1: corners[2], y1: corners[3])
  }

  /// The area that both cover, over the area that either does.
  public func overlap(_ other: Box) -> Double {
    let across = max(0, min(x1, other.x1) - max(x0, other.x0))
    let down = max(0, min(y1, other.y1) - max(y0, other.y0))
    return across * down / (area + other.area - across * down)
  }

  /// About its centre.
  func scaled(by factor: Double) -> Box {
    let (across, down) = ((1 - factor) / 2 * width, (1 - factor) / 2 * height)
    return Box(x0: x0 + across, y0: y0 + down, x1: x1 - across, y1: y1 - down)
  }

  /// The pixels that the model is shown of this box, in a photo of that size.
  ///
  /// A square would be mostly surroundings for a long thing, and the box itself would distort it.
  /// This is halfway between, with a margin, and is moved to lie inside the photo.
  func window(width: Int, height: Int) -> Frame.Window {
    let (across, down) = (self.width * Double(width), self.height * Double(height))
    let longer = max(across, down)
    return Frame.Window(
      columns: Self.span(around: (x0 + x1) / 2, (across * longer).squareRoot(), limit: width),
      rows: Self.span(around: (y0 + y1) / 2, (down * longer).squareRoot(), limit: height))
  }

  private static func span(around middle: Double, _ length: Double, limit: Int) -> Range<Int> {
    // 0.501, so that the last bit of a product never decides how a half is rounded.
    func rounded(_ value: Double) -> Int { Int((value + 0.501).rounded(.down)) }
    let pixels = min(max(rounded(margin * length), 1), limit)
    let start = min(max(rounded(middle * Double(limit) - Double(pixels) / 2), 0), limit - pixels)
    return start..<start + pixels
  }
}
