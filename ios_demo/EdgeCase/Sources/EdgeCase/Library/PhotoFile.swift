import Foundation

/// A platform's JPEG codec, through which a library keeps its photos.
public protocol JPEGCodec: Sendable {
  /// A file with no metadata.
  ///
  /// - Parameters:
  ///   - pixels: Upright, and RGB with no padding.
  ///   - quality: From 1 to 100.
  func encode(_ pixels: Pixels, quality: Int) throws -> Data

  /// - Parameter shortSide: The pixels that the short side must keep, if it has that many.
  func decode(_ jpeg: Data, shortSide: Int) throws -> Pixels
}

extension Library {
  /// Image I/O on Apple's platforms. Others have none, and keep frames as PPM unless given one.
  public static var systemCodec: (any JPEGCodec)? {
    #if canImport(ImageIO)
    ImageIOCodec()
    #else
    nil
    #endif
  }
}

/// How a library keeps a photo: its whole upright frame, as a small JPEG with no metadata.
struct PhotoFile {
  static let mostBytes = 80_000
  /// Well within what every JPEG codec takes.
  static let longestSide = 8192

  private static let qualities = stride(from: 90, through: 30, by: -10)

  let codec: (any JPEGCodec)?

  /// At the best quality that fits. A frame that fits at none is halved.
  func encode(_ photo: Photo) throws -> (data: Data, suffix: String) {
    var pixels = try photo.keptFrame()
    guard let codec else { return (pixels.ppm, "ppm") }
    while true {
      for quality in Self.qualities where max(pixels.width, pixels.height) <= Self.longestSide {
        let data = try Self.wrapping("Cannot encode a photo", as: EdgeCaseError.storageError) {
          try codec.encode(pixels, quality: quality)
        }
        if data.count <= Self.mostBytes { return (data, "jpg") }
      }
      guard pixels.width * pixels.height > 1 else {
        throw EdgeCaseError.storageError(
          "The codec takes over \(Self.mostBytes) bytes for a pixel.")
      }
      pixels = try Frame(pixels).copy(
        width: (pixels.width + 1) / 2, height: (pixels.height + 1) / 2)
    }
  }

  func decode(_ data: Data, of url: URL, shortSide: Int) throws -> Pixels {
    if url.pathExtension == "ppm" { return try Flaw.blaming(url.path) { try Pixels(ppm: data) } }
    guard let codec else {
      throw EdgeCaseError.invalidInput("\(url.path) is a JPEG. Open the library with a `codec`.")
    }
    return try Self.wrapping("Cannot decode \(url.path)", as: EdgeCaseError.damagedFile) {
      try codec.decode(data, shortSide: shortSide)
    }
  }

  private static func wrapping<Value>(
    _ context: String, as kind: (String) -> EdgeCaseError, _ call: () throws -> Value
  ) throws -> Value {
    do {
      return try call()
    } catch {
      throw EdgeCaseError.wrapping(error, as: kind, context)
    }
  }
}
