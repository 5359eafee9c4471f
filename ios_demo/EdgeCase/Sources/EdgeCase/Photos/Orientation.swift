/// The EXIF orientation that turns stored pixels upright.
///
/// Its names and raw values are those of `CGImagePropertyOrientation`. A frame from an iPhone's
/// back camera, held in portrait and not rotated by its connection, is `right`.
public enum Orientation: UInt32, CaseIterable, Sendable {
  case up = 1
  case upMirrored, down, downMirrored, leftMirrored, right, rightMirrored, left

  /// That of a video whose track takes the stored (x, y) to (ax + cy, bx + dy).
  init(a: Double, b: Double, c: Double, d: Double) {
    let isTransposed = abs(b) > abs(a)
    let (column, row) = isTransposed ? (b < 0, c < 0) : (a < 0, d < 0)
    self =
      Self.allCases.first {
        ($0.isTransposed, $0.startsAtLastColumn, $0.startsAtLastRow) == (isTransposed, column, row)
      } ?? .up
  }

  /// Whether an upright row is a stored column.
  var isTransposed: Bool { rawValue >= Self.leftMirrored.rawValue }

  /// Whether the upright photo's first pixel is in the last stored column.
  var startsAtLastColumn: Bool { [.upMirrored, .down, .rightMirrored, .left].contains(self) }

  /// Whether the upright photo's first pixel is in the last stored row.
  var startsAtLastRow: Bool { [.down, .downMirrored, .right, .rightMirrored].contains(self) }
}
