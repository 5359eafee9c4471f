import Foundation

extension Pixels {
  /// Binary PPM, of pixels that are upright RGB with no padding.
  var ppm: Data { Data("P6\n\(width) \(height)\n255\n".utf8) + bytes }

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
