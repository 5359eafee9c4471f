/// How small a file may be decoded. A 12-megapixel photo then takes 1 MB and not 48.
enum Decoding {
  /// The long side after halving as often as the short side keeps `shortSide` pixels.
  ///
  /// Powers of two are what a JPEG decoder gives for free, and what Python uses.
  static func longSide(width: Int, height: Int, keeping shortSide: Int) -> Int {
    let factor = factor(shortSide: min(width, height), keeping: shortSide)
    return (max(width, height) + factor - 1) / factor
  }

  static func factor(shortSide: Int, keeping kept: Int) -> Int {
    var factor = 1
    while factor < 8, shortSide / (2 * factor) >= kept { factor *= 2 }
    return factor
  }
}
