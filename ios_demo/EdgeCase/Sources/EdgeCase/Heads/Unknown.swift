/// Where each class ends, which tells a taught object from one that was not.
///
/// A softmax is sure of itself even on something it has never seen, so this goes by distance. Each
/// class gets a direction, which counts what sets it apart for more than what it shares with the
/// other classes and with empty rooms. It also gets a radius, from how far its own views lie apart,
/// how few they are, and how close the other classes lie.
struct Boundary {
  let directions: [Vector]
  let radii: Vector

  /// Rounds to float32, as a profile does, so that saving and loading changes no answer.
  init(directions: [Vector], radii: Vector) {
    self.directions = directions.map(\.roundedToFloat)
    self.radii = radii.roundedToFloat
  }

  /// From examples that each are a different view, and embeddings of what is no class.
  init(views: Examples, rooms: [Vector], settings: UnknownSettings) throws {
    let classes = views.classes.members.map { $0.map { views.embedding(at: $0).unit } }
    let centres = classes.map(Vector.init(meanOf:))
    var directions = centres.map { $0.unit.scaled(by: 1 - Rule.contrastShare) }
    for (index, contrast) in try Self.contrasts(classes, rooms: rooms).enumerated() {
      directions[index].add(contrast, times: Rule.contrastShare)
    }
    self.init(
      directions: directions,
      radii: try Self.radii(centres, counts: classes.map { Double($0.count) }, settings))
  }

  /// How far `query` is from a class, in units of its radius. 1 or less is known.
  func distance(_ query: Vector, to index: Int, isRefused: Bool) -> Double {
    (isRefused ? Rule.farthest : max(0, 1 - directions[index].dot(query.unit))) / radii[index]
  }

  /// By ridge regression, what gives 1 for a class's views and 0 for all else.
  private static func contrasts(_ classes: [[Vector]], rooms: [Vector]) throws -> [Vector] {
    let chosen = classes.map { $0.spaced(Rule.contrastViews) }
    let rows = chosen.flatMap { views in
      views.map { $0.scaled(by: 1 / Double(views.count).squareRoot()) }
    }
    let ridge = try Ridge(rows: rows + rooms, weight: 1 / Rule.contrastRidge)
    return try chosen.map(Vector.init(meanOf:)).map { centre in
      try Task.checkCancellation()
      let solved = ridge.solve(centre)
      return solved.scaled(by: 1 / max(solved.dot(centre), 1e-12))
    }
  }

  /// A spread is the mean cosine distance between two views of one class.
  private static func radii(
    _ centres: [Vector], counts: Vector, _ settings: UnknownSettings
  ) throws -> Vector {
    let gaps = centres.count > 1 ? try Views.gaps(centres) : [[Rule.loneGap * settings.priorSpread]]
    let lengths: Vector = centres.map { max($0.length, 1e-12) }
    let own = zip(lengths, counts).map { (length: Double, count: Double) -> Double in
      let scatter: Double = max(0, 1 - length * length) * count
      return scatter / max(count - 1, 1)
    }
    let meanGap: Double = gaps.map(\.mean).mean
    // Views that were all but merged say no more of how an object varies than copies do.
    let reach: Double = max(Views.reach(at: meanGap), 1e-12)
    let weights: Vector = zip(own, counts).map { (spread: Double, count: Double) -> Double in
      let apart: Double = (spread / reach - 1) / Rule.fullyApart
      return min(count - 1, Rule.mostWeight) * min(max(apart, 0), 1)
    }
    let prior: Double = Rule.priorWeight * Rule.spreadOfGap * meanGap
    let pooled: Double = (prior + weights.dot(own)) / weights.reduce(Rule.priorWeight, +)

    return centres.indices.map { k -> Double in
      let evidence: Double = Rule.pooledWeight * pooled + weights[k] * own[k]
      let spread = min(evidence / (Rule.pooledWeight + weights[k]), Rule.widestSpread)
      // Where a new photo would lie from the class's centre.
      let expected: Double = max(0, 1 - (1 - spread) / lengths[k])
      let nearest: Double = gaps[k].reduce(.infinity, min)
      let wanted: Double = Rule.ofExpected * expected + Rule.ofNearestGap * nearest
      let extra: Double = min(max(counts[k] - Rule.fewViews, 0), Rule.mostExtraViews)
      return min((Rule.offset + wanted) * (1 + Rule.widerAView * extra), Rule.widestRadius)
    }
  }
}

/// The constants, as `docs/formats.md` gives them.
private enum Rule {
  /// No cosine distance is larger.
  static let farthest = 2.0

  static let contrastShare = 0.45
  static let contrastViews = 8
  static let contrastRidge = 0.075

  /// A lone class is taken to lie this many of the model's spreads from another.
  static let loneGap = 1.7
  /// Before any are seen, a class's photos are taken to lie this share as far apart as two classes.
  static let spreadOfGap = 0.63
  // In views' worth of evidence: that guess, the whole context for one class, and any one class.
  static let priorWeight = 1.5
  static let pooledWeight = 6.0
  static let mostWeight = 4.0
  static let widestSpread = 0.99
  /// A class's views count in full once they lie this much farther apart than one view's reach.
  static let fullyApart = 0.6

  static let offset = 0.076
  static let ofExpected = 0.98
  static let ofNearestGap = 0.135
  static let widestRadius = 0.635
  // Many views pin the centre down, but bring a thing's odd sides no nearer to it.
  static let widerAView = 0.01
  static let fewViews = 5.0
  static let mostExtraViews = 10.0
}
