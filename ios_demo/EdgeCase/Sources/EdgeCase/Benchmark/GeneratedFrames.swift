/// Grey frames of 640 × 480, with a thing in a square of 200 pixels. They are the host benchmark's.
enum GeneratedFrames: String, CaseIterable {
  /// Red and white, of 25 pixels each.
  case checks
  /// Blue.
  case disc

  // The left edges of a thing, in the frames that teach it and in the one that is asked.
  private static let taughtAt = [120, 220, 320]
  private static let askedAt = 170

  static var context: [String: [Photo]] {
    allCases.reduce(into: [:]) { context, thing in
      context[thing.rawValue] = taughtAt.map { left in Photo { _ in try thing.pixels(left: left) } }
    }
  }

  static func query() throws -> Photo { Photo(try checks.pixels(left: askedAt)) }

  private func pixels(left: Int) throws -> Pixels {
    var bytes = [UInt8](repeating: 128, count: 640 * 480 * 3)
    for row in 0..<200 {
      for column in 0..<200 {
        guard let colour = colour(row, column) else { continue }
        let start = 3 * ((140 + row) * 640 + left + column)
        (bytes[start], bytes[start + 1], bytes[start + 2]) = colour
      }
    }
    return try Pixels(bytes: bytes, width: 640, height: 480)
  }

  private func colour(_ row: Int, _ column: Int) -> (UInt8, UInt8, UInt8)? {
    if self == .checks {
      return (row / 25 + column / 25).isMultiple(of: 2) ? (255, 0, 0) : (255, 255, 255)
    }
    let (down, across) = (row - 100, column - 100)
    return down * down + across * across < 10_000 ? (0, 0, 255) : nil
  }
}
