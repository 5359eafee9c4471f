/// How good a frame is to learn from, judged without the network.
struct Quality {
  private static let side = 224
  private static let smallestSide = 16
  // A frame is too dark if no more than this share of its pixels is brighter than this.
  private static let litShare = 0.01
  private static let dark: UInt8 = 40
  private static let directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
  private static let coarse = 4

  /// Whether it is blank, or too dark to show anything.
  let isDark: Bool
  /// 0 if every edge is a smooth ramp, and 0.5 to 1 in a good photo, whatever its contrast.
  let sharpness: Double

  /// A small frame is not enlarged, which would blur it.
  init(_ frame: Frame) {
    let square = frame.squashed(
      side: max(Self.smallestSide, min(Self.side, frame.width, frame.height)))
    let lit = square.rgb.reduce(0) { $0 + ($1 > Self.dark ? 1 : 0) }
    isDark = square.isBlank || Double(lit) <= Self.litShare * Double(square.rgb.count)
    sharpness = Self.directions.map { Self.sharpness(square, down: $0, across: $1) }.reduce(
      .infinity, min)
  }

  /// How much of the change over a few pixels happens within one. A shake blurs one direction.
  ///
  /// Fourth powers let the strongest edges decide, and not noise or a background out of focus.
  private static func sharpness(_ square: Square, down: Int, across: Int) -> Double {
    func change(over step: Int) -> Double {
      let (offset, inner) = (
        3 * step * (down * square.side + across), coarse..<square.side - coarse
      )
      var sum = 1
      for row in inner {
        for column in inner {
          let green = 3 * (row * square.side + column) + 1
          let difference = Int(square.rgb[green + offset]) - Int(square.rgb[green])
          sum &+= (difference &* difference) &* (difference &* difference)
        }
      }
      return Double(sum)
    }
    let share = (change(over: 1) / change(over: coarse)).squareRoot().squareRoot()
    return max(0, Double(coarse) * share - 1)
  }
}
