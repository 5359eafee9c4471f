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

  /// By a quarter turn, anticlockwise.
  var turned: Square {
    let moved = rgb.indices.map { at -> UInt8 in
      let (row, column) = (at / 3).quotientAndRemainder(dividingBy: side)
      let source: Int = column * side + side - 1 - row
      return rgb[3 * source + at % 3]
    }
    return Square(side: side, rgb: moved)
  }

  func photo() throws -> Photo { Photo(try Pixels(bytes: rgb, width: side, height: side)) }
}
