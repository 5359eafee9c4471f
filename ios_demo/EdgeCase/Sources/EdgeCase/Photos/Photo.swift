/// A photo to learn from or to recognise.
///
/// It is decoded each time that it is needed and not held, so adapting on many files takes the
/// memory of one. On Apple's platforms there are initialisers for files, encoded data, `CGImage`,
/// `UIImage` and `CVPixelBuffer`.
public struct Photo: Sendable {
  private let decode: @Sendable (Int) throws -> Pixels

  public init(_ pixels: Pixels) {
    decode = { _ in pixels }
  }

  /// A photo from a source of your own.
  ///
  /// - Parameter decode: Given the pixels that the short side must keep, if it has that many. It
  ///   may be called several times, on any thread.
  public init(decode: @escaping @Sendable (_ shortSide: Int) throws -> Pixels) {
    self.decode = decode
  }

  /// The upright centre square, resized to `side`.
  func square(side: Int) throws -> Square {
    try centre(for: side).resized(to: side)
  }

  /// The upright centre square, reduced to `side` if it is larger.
  func square(atMost side: Int) throws -> Square {
    let centre = try centre(for: side)
    return centre.resized(to: min(side, centre.side))
  }

  private func centre(for side: Int) throws -> CentreCrop {
    try Task.checkCancellation()
    do {
      // Stopping at 1.5 times the target leaves the antialiasing to our own resize.
      return CentreCrop(try decode(side * 3 / 2))
    } catch {
      throw EdgeCaseError.wrapping(error, as: EdgeCaseError.invalidInput, "Cannot decode a photo")
    }
  }
}
