import Foundation

/// An upright sRGB square, in rows of RGB with no padding.
struct Square: Equatable {
  let side: Int
  let rgb: [UInt8]

  /// The R, G and B planes from 0 to 255, as the graphs take them.
  var planes: [Float] {
    let area = side * side
    var planes = [Float](repeating: 0, count: 3 * area)
    for channel in 0..<3 {
      for pixel in 0..<area { planes[channel * area + pixel] = Float(rgb[3 * pixel + channel]) }
    }
    return planes
  }

  /// Binary PPM, which is lossless and has no room for a location or a date.
  var ppm: Data { Data("P6\n\(side) \(side)\n255\n".utf8) + rgb }

  func photo() throws -> Photo { Photo(try Pixels(bytes: rgb, width: side, height: side)) }
}

extension Pixels {
  /// Reads binary PPM with the three header lines that every SDK writes.
  init(ppm: Data) throws {
    let lines = ppm.split(
      separator: UInt8(ascii: "\n"), maxSplits: 3, omittingEmptySubsequences: false)
    let header = lines.prefix(3).map { String(decoding: $0, as: UTF8.self) }
    guard lines.count == 4, header[0] == "P6", header[2] == "255",
      case let size = header[1].split(separator: " ").compactMap({ Int($0) }), size.count == 2,
      let pixels = try? Pixels(bytes: [UInt8](lines[3]), width: size[0], height: size[1])
    else { throw Flaw("It is not a whole 8-bit binary PPM.") }
    self = pixels
  }
}
