/// Tells a taught object from one that was not, with no negative examples.
///
/// A softmax is sure of itself even on something it has never seen, so this goes by distance. Each
/// class gets a radius around its mean from how far its own photos lie apart. With few photos that
/// says little, so a class leans on the whole context, and the context on the model's constant.
struct Unknown: Decodable {
  private enum CodingKeys: String, CodingKey {
    case margin, offset
    case priorSpread = "prior_spread"
    case priorWeight = "prior_weight"
    case pooledWeight = "pooled_weight"
  }

  private static let widestSpread = 0.99

  private let priorSpread: Double
  private let priorWeight: Double
  private let pooledWeight: Double
  private let margin: Double
  private let offset: Double

  var isValid: Bool {
    [priorSpread, 1 - priorSpread, priorWeight, pooledWeight, offset].allSatisfy { $0 > 0 }
      && margin >= 0
  }

  /// For each class, the cosine distance from its mean within which a query is known.
  func radii(_ examples: Examples) -> [Float] {
    let counts = examples.counts.map(Double.init)
    var sums = counts.map { _ in Vector.zeros(examples.length) }
    for (embedding, index) in zip(examples.embeddingRows(), examples.classes) {
      sums[index].add(embedding.unit)
    }
    let scatters: Vector = zip(sums, counts).map { max(0, $1 - $0.dot($0) / $1) }
    let freedom = Double(examples.classes.count - counts.count)
    let pooled = (priorWeight * priorSpread + scatters.reduce(0, +)) / (priorWeight + freedom)

    return zip(scatters, counts).map { (scatter: Double, count: Double) -> Float in
      let estimate: Double = (pooledWeight * pooled + scatter) / (pooledWeight + count - 1)
      let spread = min(estimate, Self.widestSpread)
      let meanLength: Double = (1 - spread + spread / count).squareRoot()
      // Where a new photo would lie from the mean of that many such photos.
      let expected: Double = 1 - (1 - spread) / meanLength
      let allowance: Double = margin * expected + offset
      return Float(expected + (1 - expected) * allowance)
    }
  }
}
