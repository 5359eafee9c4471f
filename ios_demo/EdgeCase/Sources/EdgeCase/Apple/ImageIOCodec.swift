#if canImport(ImageIO)
import Foundation
import ImageIO

struct ImageIOCodec: JPEGCodec {
  func encode(_ pixels: Pixels, quality: Int) throws -> Data {
    try autoreleasepool {
      let failure = EdgeCaseError.storageError("Image I/O cannot write a JPEG.")
      let data = NSMutableData()
      guard let image = pixels.cgImage,
        let file = CGImageDestinationCreateWithData(
          data as CFMutableData, "public.jpeg" as CFString, 1, nil)
      else { throw failure }
      let options: [CFString: Any] = [
        kCGImageDestinationLossyCompressionQuality: Double(quality) / 100
      ]
      CGImageDestinationAddImage(file, image, options as CFDictionary)
      guard CGImageDestinationFinalize(file) else { throw failure }
      return Data(referencing: data)
    }
  }

  func decode(_ jpeg: Data, shortSide: Int) throws -> Pixels {
    try Photo.pixels(of: "A library's photo", shortSide: shortSide) {
      CGImageSourceCreateWithData(jpeg as CFData, nil)
    }
  }
}
#endif
