/// The upright centre square of some pixels, read in place a row at a time.
struct CentreCrop {
  let side: Int

  private let pixels: Pixels
  /// In bytes: the square's first pixel, and the steps to the right of a pixel and below it.
  private let origin: Int
  private let across: Int
  private let down: Int

  init(_ pixels: Pixels) {
    let (orientation, pixelSize) = (pixels.orientation, pixels.layout.bytesPerPixel)
    var (width, height) = (pixels.width, pixels.height)
    var (corner, across, down) = (0, pixelSize, pixels.bytesPerRow)
    if orientation.startsAtLastColumn { (corner, across) = ((width - 1) * across, -across) }
    if orientation.startsAtLastRow { (corner, down) = (corner + (height - 1) * down, -down) }
    if orientation.isTransposed { (width, height, across, down) = (height, width, down, across) }

    self.pixels = pixels
    self.across = across
    self.down = down
    side = min(width, height)
    origin = corner + (width - side) / 2 * across + (height - side) / 2 * down
  }

  /// Resizes the rows and then the columns, and rounds to 8 bits after each, as Pillow does.
  func resized(to size: Int) -> Square {
    let filter = Resize(from: side, to: size)
    var row = [UInt8](repeating: 0, count: side * 3)
    var narrowed = [UInt8]()
    narrowed.reserveCapacity(side * size * 3)
    for y in 0..<side {
      read(row: y, into: &row)
      if side == size { narrowed += row } else { filter.appendResized(row: row, to: &narrowed) }
    }
    return Square(
      side: size, rgb: side == size ? narrowed : filter.resizeColumns(narrowed, rowLength: size * 3)
    )
  }

  private func read(row y: Int, into row: inout [UInt8]) {
    let (bytes, red, hasAlpha) = (pixels.bytes, pixels.layout.redOffset, pixels.layout.hasAlpha)
    row.withUnsafeMutableBufferPointer { row in
      for x in 0..<side {
        let pixel = origin + y * down + x * across
        var colour = (bytes[pixel + red], bytes[pixel + 1], bytes[pixel + 2 - red])
        if hasAlpha {
          let alpha = Int(bytes[pixel + 3])
          func onWhite(_ value: UInt8) -> UInt8 {
            UInt8((Int(value) * alpha + 255 * (255 - alpha) + 127) / 255)
          }
          colour = (onWhite(colour.0), onWhite(colour.1), onWhite(colour.2))
        }
        (row[3 * x], row[3 * x + 1], row[3 * x + 2]) = colour
      }
    }
  }
}
