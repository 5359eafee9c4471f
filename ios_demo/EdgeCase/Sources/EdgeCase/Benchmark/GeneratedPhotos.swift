/// Seeded noise that is already at size. It is made on demand, so that it adds nothing to the peak.
package enum GeneratedPhotos {
  /// Five photos a class up to 50 photos, and ten a class above that.
  static func context(count: Int, side: Int) -> [String: [Photo]] {
    let classes = count <= 50 ? max(2, count / 5) : count / 10
    return (0..<count).reduce(into: [:]) { context, seed in
      let photo = Photo { _ in try pixels(seed: seed, side: side) }
      context["class \(seed % classes)", default: []].append(photo)
    }
  }

  package static func pixels(seed: Int, side: Int) throws -> Pixels {
    var random = SplitMix64(seed: UInt64(seed))
    let count = side * side * 3
    let words = (0...count / 8).map { _ in random.next() }
    return try Pixels(
      bytes: words.withUnsafeBytes { [UInt8]($0.prefix(count)) }, width: side, height: side)
  }
}
