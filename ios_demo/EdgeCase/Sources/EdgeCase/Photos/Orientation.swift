/// The EXIF orientation that turns stored pixels upright.
///
/// Its names and raw values are those of `CGImagePropertyOrientation`. A frame from an iPhone's
/// back camera, held in portrait and not rotated by its connection, is `right`.
public enum Orientation: UInt32, CaseIterable, Sendable {
  case up = 1
  case upMirrored, down, downMirrored, leftMirrored, right, rightMirrored, left

  /// Whether an upright row is a stored column.
  var isTransposed: Bool { rawValue >= Self.leftMirrored.rawValue }

  /// Whether the upright photo's first pixel is in the last stored column.
  var startsAtLastColumn: Bool { [.upMirrored, .down, .rightMirrored, .left].contains(self) }

  /// Whether the upright photo's first pixel is in the last stored row.
  var startsAtLastRow: Bool { [.down, .downMirrored, .right, .rightMirrored].contains(self) }
}
