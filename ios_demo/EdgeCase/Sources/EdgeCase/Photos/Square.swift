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

  func photo() throws -> Photo { Photo(try Pixels(bytes: rgb, width: side, height: side)) }
}
