/// A photo to learn from or to recognise.
///
/// It is decoded each time that it is needed and not held, so adapting on many files takes the
/// memory of one. On Apple's platforms there are initialisers for files, encoded data, `CGImage`,
/// `UIImage` and `CVPixelBuffer`.
public struct Photo: Sendable {
  /// Where the user marked the object, if they did.
  public private(set) var region: Box?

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

  /// A photo in which the user has marked the object, which is Python's `Region`.
  ///
  /// Teaching takes the object to be there, and `predict` looks only there. `find` still searches the
  /// whole photo.
  public init(_ photo: Photo, region: Box) throws {
    guard region.isValid else {
      throw EdgeCaseError.invalidInput(
        "A box is in fractions of the photo from 0 to 1 and not in pixels, with x0 < x1 and "
          + "y0 < y1. This is not one: \(region.corners).")
    }
    self = photo.with(region: region)
  }

  /// With this region in place of any that it has.
  func with(region: Box?) -> Photo {
    var photo = self
    photo.region = region
    return photo
  }

  /// The upright centre square, or else the region, resized to `side`.
  func square(side: Int) throws -> Square {
    guard let region else { return try frame(shortSide: side).centre(side: side) }
    let shortSide = min(Double(side) / max(region.width, region.height), Double(Limits.pixels))
    return try frame(shortSide: Int(shortSide.rounded(.up))).cropped(region, side: side)
  }

  /// A copy that takes little memory: its square or, if `whole`, all of a smaller frame.
  func kept(side: Int, whole: Bool) throws -> Photo {
    guard whole else { return try square(side: side).photo() }
    return Photo(try frame(shortSide: side).reduced()).with(region: region)
  }

  /// The pixels that a library keeps.
  func keptFrame() throws -> Pixels { try frame(shortSide: Frame.keptShortSide).reduced() }

  /// The whole photo, with enough detail for a resize to that `shortSide`.
  func frame(shortSide: Int) throws -> Frame {
    try Task.checkCancellation()
    do {
      // Stopping at 1.5 times the target leaves the antialiasing to our own resize.
      return Frame(try decode(shortSide * 3 / 2))
    } catch {
      throw EdgeCaseError.wrapping(error, as: EdgeCaseError.invalidInput, "Cannot decode a photo")
    }
  }
}
