#if canImport(ImageIO)
import Foundation
import ImageIO

extension Photo {
  /// A file in any format that the system reads, such as HEIC, JPEG or PNG. Its EXIF orientation and
  /// colour profile are applied, and a large one is decoded at a reduced scale.
  public init(contentsOf url: URL) {
    self.init(decode: { shortSide in
      _ = try Disk.size(of: url)  // Image I/O does not say why it cannot open a file.
      return try Self.pixels(of: url.path, shortSide: shortSide) {
        CGImageSourceCreateWithURL(url as CFURL, nil)
      }
    })
  }

  /// The bytes of such a file, as a photo picker or a photo output gives them.
  public init(data: Data) {
    self.init(decode: { shortSide in
      try Self.pixels(of: "The data", shortSide: shortSide) {
        CGImageSourceCreateWithData(data as CFData, nil)
      }
    })
  }

  static func pixels(
    of name: String, shortSide: Int, open: () -> CGImageSource?
  ) throws -> Pixels {
    try autoreleasepool {
      let unreadable = EdgeCaseError.invalidInput("\(name) is not an image, or is damaged.")
      guard let source = open() else { throw unreadable }
      let index = CGImageSourceGetPrimaryImageIndex(source)
      guard
        let properties = CGImageSourceCopyPropertiesAtIndex(source, index, nil) as? [CFString: Any],
        let width = properties[kCGImagePropertyPixelWidth] as? Int,
        let height = properties[kCGImagePropertyPixelHeight] as? Int
      else { throw unreadable }
      try Pixels.checkArea(width: width, height: height)

      var options: [CFString: Any] = [
        kCGImageSourceCreateThumbnailFromImageAlways: true,
        kCGImageSourceThumbnailMaxPixelSize:
          Decoding.longSide(width: width, height: height, keeping: shortSide),
      ]
      if #available(iOS 17, macOS 14, *) {
        // An HDR photo is tone-mapped as a viewer would show it, and not clipped.
        options[kCGImageSourceDecodeRequest] = kCGImageSourceDecodeToSDR
      }
      guard let image = CGImageSourceCreateThumbnailAtIndex(source, index, options as CFDictionary)
      else { throw unreadable }
      // Viewers show a photo as stored if its tag is absent or is not one of the eight.
      let tag = properties[kCGImagePropertyOrientation] as? UInt32
      return try Pixels(image, orientation: tag.flatMap(Orientation.init(rawValue:)) ?? .up)
    }
  }
}
#endif
