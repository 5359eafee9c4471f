import Foundation

/// What finding compares crops by.
///
/// An embedding is a mean over the crop, and says what kind of thing it shows. A logo or a button is
/// lost in that mean, but not in its channel's maximum, and such marks tell two of a kind apart. So do
/// its colours.
enum Details {
  /// The farthest that two crops of one view lie apart. Details lie closer than embeddings do.
  static let oneView = 0.065
  private static let maximaWeight = 1.5
  /// Of a cosine. With more, another camera or light would make a thing a stranger.
  private static let colorsShare = 0.03

  /// How many values those of a crop have, if the bundle can find.
  static func length(in manifest: Manifest) -> Int? {
    manifest.cellSizes.map { manifest.lengths.embedding + $0.maxima + Colors.bins }
  }

  /// At length 1.
  static func of(_ graphs: Graphs, _ crop: Square, _ gammas: [Float]) async throws -> [Float] {
    let outputs = try await graphs.runFinite(.inference, inputs: [crop.planes, gammas])
    let (embedding, maxima) = (Vector(widening: outputs[0]), Vector(widening: outputs[1]))
    let seen = rooted(embedding.unit + rooted(maxima, to: maximaWeight), to: sqrt(1 - colorsShare))
    let colors = rooted(try Colors.histogram(crop), to: sqrt(colorsShare))
    return (seen + colors).map(Float.init)
  }

  /// Roots give the many faint channels their say against the few strong ones.
  private static func rooted(_ values: Vector, to length: Double) -> Vector {
    values.map { max($0, 0).squareRoot() }.unit.scaled(by: length)
  }
}
