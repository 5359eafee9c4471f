extension Square {
  private static let probes = 8
  private static let noise = 64
  private static let block = 4
  private static let faint = 20

  /// Whether it shows nothing, as through a covered lens: all is one colour, once a sensor's noise
  /// is averaged away.
  var isBlank: Bool {
    // Nearly every photo is told by a few of its pixels.
    let step = side / Self.probes
    let probes = stride(from: step / 2, to: side, by: step)
    guard Self.span(over: probes, of: { value($0, $1, channel: 1) }) <= Self.noise else {
      return false
    }
    let corners = stride(from: 0, through: side - Self.block, by: Self.block)
    return (0..<3).allSatisfy { channel in
      Self.span(over: corners) { blockMean($0, $1, channel: channel) } <= Self.faint
    }
  }

  private func value(_ row: Int, _ column: Int, channel: Int) -> Int {
    Int(rgb[3 * (row * side + column) + channel])
  }

  /// Rounded half up.
  private func blockMean(_ top: Int, _ left: Int, channel: Int) -> Int {
    let area = Self.block * Self.block
    var sum = area / 2
    for row in top..<top + Self.block {
      for column in left..<left + Self.block { sum += value(row, column, channel: channel) }
    }
    return sum / area
  }

  /// From the least to the greatest value on a grid that has `lines` as its rows and columns.
  private static func span(over lines: some Sequence<Int>, of value: (Int, Int) -> Int) -> Int {
    let values = lines.flatMap { row in lines.map { value(row, $0) } }
    return values.reduce(0, max) - values.reduce(255, min)
  }
}
