import Foundation

/// A crop's colours. A backbone learns to overlook them, and they tell one mug from another.
enum Colors {
  static let bins = levels * levels * levels

  private static let levels = 4
  private static let side = 32
  private static let weights: Vector = Cells.offCentre(grid: side).map { exp(-6 * $0) }
  /// Each channel's value of this rank is taken for white, which undoes the light's own colour.
  private static let white = side * side * 95 / 100
  private static let darkestWhite = 25.0

  /// By red, green and then blue. A pixel counts for more the nearer the middle it is.
  static func histogram(_ crop: Square) throws -> Vector {
    let pixels = try Pixels(bytes: crop.rgb, width: crop.side, height: crop.side)
    let planes = Frame(pixels).squashed(side: side).planes
    let channels = Examples.rows(of: planes, length: side * side).map(shares)
    return channels[0].flatMap { red in
      channels[1].flatMap { green in channels[2].map(weights.times(red).times(green).dot) }
    }
  }

  /// For each level, its share of each pixel of a channel, which goes to the nearest two.
  private static func shares(_ channel: Vector) -> [Vector] {
    let white = max(channel.sorted()[Self.white], darkestWhite)
    let scaled: Vector = channel.map { min($0 / white, 1) * Double(levels - 1) }
    return (0..<levels).map { level -> Vector in scaled.map { max(0, 1 - abs($0 - Double(level))) }
    }
  }
}
