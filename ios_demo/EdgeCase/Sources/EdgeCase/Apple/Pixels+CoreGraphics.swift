#if canImport(CoreGraphics)
import CoreGraphics
import Foundation

extension Pixels {
  /// Upright, to show on a screen.
  public var cgImage: CGImage? {
    let frame = Frame(self)
    guard let rgb = try? frame.copy(width: frame.width, height: frame.height),
      let sRGB = CGColorSpace(name: CGColorSpace.sRGB),
      let provider = CGDataProvider(data: Data(rgb.bytes) as CFData)
    else { return nil }
    return CGImage(
      width: rgb.width, height: rgb.height, bitsPerComponent: 8, bitsPerPixel: 24,
      bytesPerRow: rgb.bytesPerRow, space: sRGB,
      bitmapInfo: CGBitmapInfo(rawValue: CGImageAlphaInfo.none.rawValue), provider: provider,
      decode: nil, shouldInterpolate: true, intent: .defaultIntent)
  }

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
