/// A whole upright photo, or a window of one. Its pixels are read in place, a row at a time.
struct Frame {
  /// In pixels, from the top left corner.
  struct Window: Equatable {
    let columns: Range<Int>
    let rows: Range<Int>
  }

  /// Enough of a frame to find and crop from.
  static let keptPixels = 640 * keptShortSide
  static let keptShortSide = 480

  private(set) var width: Int
  private(set) var height: Int

  private let pixels: Pixels
  /// In bytes: the first pixel, and the steps to the right of a pixel and below it.
  private var origin = 0
  private var across: Int
  private var down: Int

  init(_ pixels: Pixels) {
    self.pixels = pixels
    (width, height) = (pixels.width, pixels.height)
    (across, down) = (pixels.layout.bytesPerPixel, pixels.bytesPerRow)
    let orientation = pixels.orientation
    if orientation.startsAtLastColumn { (origin, across) = ((width - 1) * across, -across) }
    if orientation.startsAtLastRow { (origin, down) = (origin + (height - 1) * down, -down) }
    if orientation.isTransposed { (width, height, across, down) = (height, width, down, across) }
  }

  /// The centre square, resized to `side`.
  func centre(side: Int) -> Square {
    let short = min(width, height)
    let (left, top) = ((width - short) / 2, (height - short) / 2)
    let centre = self[Window(columns: left..<left + short, rows: top..<top + short)]
    return Square(side: side, rgb: centre.resized(width: side, height: side, block: (1, 1)))
  }

  /// All of it as a square.
  func squashed(side: Int) -> Square { Square(side: side, rgb: shrunk(width: side, height: side)) }

  /// The window of `box` as a square.
  func cropped(_ box: Box, side: Int) -> Square {
    self[box.window(width: width, height: height)].squashed(side: side)
  }

  /// An upright RGB copy with at most `keptPixels`.
  func reduced() throws -> Pixels {
    let scale = min(1, (Double(Self.keptPixels) / Double(width * height)).squareRoot())
    func scaled(_ side: Int) -> Int { max(1, Int(Double(side) * scale + 1e-6)) }
    return try copy(width: scaled(width), height: scaled(height))
  }

  /// An upright RGB copy of that size.
  func copy(width: Int, height: Int) throws -> Pixels {
    try Pixels(bytes: shrunk(width: width, height: height), width: width, height: height)
  }

  func green(x: Int, y: Int) -> UInt8 { pixels.bytes[origin + y * down + x * across + 1] }

  private subscript(window: Window) -> Frame {
    var part = self
    part.origin += window.columns.lowerBound * across + window.rows.lowerBound * down
    (part.width, part.height) = (window.columns.count, window.rows.count)
    return part
  }

  /// Whole blocks of pixels are averaged first, which is several times faster than filtering.
  private func shrunk(width: Int, height: Int) -> [UInt8] {
    func block(_ ratio: Int) -> Int { 1 << (Int.bitWidth - 1 - max(1, ratio).leadingZeroBitCount) }
    let blocks = (block(self.width / width), block(self.height / height))
    return resized(width: width, height: height, block: blocks)
  }

  /// Resizes the blocks' rows and then their columns, and rounds to 8 bits after each step.
  private func resized(width: Int, height: Int, block: (width: Int, height: Int)) -> [UInt8] {
    let (columns, rows) = (self.width / block.width, self.height / block.height)
    let (narrow, shorten) = (Resize(from: columns, to: width), Resize(from: rows, to: height))
    let narrowed = (0..<rows).map { y in
      // Given a constant, the compiler drops the loops over a block.
      let row = block == (1, 1) ? means(inRow: y, of: (1, 1)) : means(inRow: y, of: block)
      return columns == width ? row : narrow.resize(row: row)
    }
    return rows == height ? Array(narrowed.joined()) : shorten.resize(columnsOf: narrowed)
  }

  /// The mean of each block in a row of them. A block's sides are powers of two.
  @inline(__always)
  private func means(inRow y: Int, of block: (width: Int, height: Int)) -> [UInt8] {
    var row = [UInt8](repeating: 0, count: width / block.width * 3)
    let (redAt, hasAlpha, area) = (
      pixels.layout.redOffset, pixels.layout.hasAlpha, block.width * block.height
    )
    let shift = area.trailingZeroBitCount
    func mean(_ sum: Int) -> UInt8 { UInt8(truncatingIfNeeded: (sum &+ area / 2) &>> shift) }

    pixels.bytes.withUnsafeBufferPointer { bytes in
      row.withUnsafeMutableBufferPointer { row in
        for x in 0..<row.count / 3 {
          var (red, green, blue) = (0, 0, 0)
          var start = origin + y * block.height * down + x * block.width * across
          for _ in 0..<block.height {
            var pixel = start
            for _ in 0..<block.width {
              let alpha = hasAlpha ? Int(bytes[pixel &+ 3]) : 255
              red &+= Self.onWhite(bytes[pixel &+ redAt], alpha: alpha)
              green &+= Self.onWhite(bytes[pixel &+ 1], alpha: alpha)
              blue &+= Self.onWhite(bytes[pixel &+ 2 &- redAt], alpha: alpha)
              pixel &+= across
            }
            start &+= down
          }
          (row[3 * x], row[3 * x + 1], row[3 * x + 2]) = (mean(red), mean(green), mean(blue))
        }
      }
    }
    return row
  }

  private static func onWhite(_ value: UInt8, alpha: Int) -> Int {
    alpha == 255 ? Int(value) : (Int(value) * alpha + 255 * (255 - alpha) + 127) / 255
  }
}
