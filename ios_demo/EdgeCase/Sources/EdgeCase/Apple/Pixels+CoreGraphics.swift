#if canImport(CoreGraphics)
import CoreGraphics

extension Pixels {
  /// Converts an image of any depth and colour space to 8-bit sRGB, with transparency on white.
  init(_ image: CGImage, orientation: Orientation) throws {
    let (width, height) = (image.width, image.height)
    try Self.checkArea(width: width, height: height)
    var bytes = [UInt8](repeating: 255, count: width * height * 4)
    try bytes.withUnsafeMutableBytes { buffer in
      guard let sRGB = CGColorSpace(name: CGColorSpace.sRGB),
        let context = CGContext(
          data: buffer.baseAddress, width: width, height: height, bitsPerComponent: 8,
          bytesPerRow: width * 4, space: sRGB, bitmapInfo: CGImageAlphaInfo.noneSkipLast.rawValue)
      else {
        throw EdgeCaseError.invalidInput("Core Graphics cannot draw \(width) × \(height) pixels.")
      }
      context.draw(image, in: CGRect(x: 0, y: 0, width: width, height: height))
    }
    try self.init(
      bytes: bytes, width: width, height: height, layout: .rgbx, orientation: orientation)
  }
}
#endif
