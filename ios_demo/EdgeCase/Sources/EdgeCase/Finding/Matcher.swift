/// The closer look: how like each object a crop is, and how like it must be.
struct Matcher {
  /// Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre.
  private static let nearestShare = 0.5

  private static let ofStep = 0.35
  private static let ofRival = 0.45
  /// Steps are taken among this few views, or a video's would be shorter than those to a new photo.
  private static let stepViews = 5

  // In spans. The nearest rival keeps two taught twins from hiding each other.
  private static let offset = 0.065
  private static let longestStep = 0.8
  private static let nearestRival = 0.35
  // Up to 1. Among few classes, it proves little that none of the others is near.
  private static let farthestRival = 0.75
  private static let fartherAClass = 0.025
  /// Each turn is one more chance for a stranger to match.
  private static let lessIfTurned = 0.05

  private static let leastSpan = 1e-6

  /// Each class's views, rooted.
  let units: [[Vector]]
  /// Each class's centre, at length 1.
  private let directions: [Vector]
  /// The same at each turn.
  private let turned: [[Vector]]
  /// How far below 1 a likeness may be, before the rival has its say.
  private let radii: Vector
  /// How far apart the model puts unrelated things: a view, and its own values shuffled.
  private let span: Double

  /// An object whose views are close together is held tighter.
  init(views: Examples, turned: [Turns.Centres]) {
    self.turned = turned.map { $0.map { Vector(widening: $0) } }
    units = views.classes.members.map { $0.map { views.embedding(at: $0).rooted } }
    directions = units.map { Vector(meanOf: $0).unit }
    let shuffled: Vector = units.joined().map { $0.mean * $0.mean * Double($0.count) }
    let span = max(1 - shuffled.mean, Self.leastSpan)
    self.span = span
    radii = units.map { own -> Double in
      let step = min(Self.step(own.spaced(Self.stepViews)), Self.longestStep * span)
      return Self.offset * span + Self.ofStep * step
    }
  }

  /// For each class, at most 1.
  func likenesses(_ embedding: [Float]) -> Vector {
    let query = Vector(widening: embedding).rooted
    return units.indices.map { index -> Double in
      let central = directions[index].dot(query)
      let upright = central + Self.nearestShare * (units[index].map(query.dot).highest - central)
      return max(upright, turned[index].map(query.dot).highest - Self.lessIfTurned * span)
    }
  }

  /// In units of the class's radius, which shrinks as the crop resembles any other class.
  ///
  /// What a crop shares with a rival is common to things of its kind, and proves less.
  func distance(_ likenesses: Vector, to index: Int) -> Double {
    let others: Vector = likenesses.indices.filter { $0 != index }.map { likenesses[$0] }
    let rival: Double = max((1 - others.highest) / span, Self.nearestRival)
    let farthest: Double = min(Self.farthestRival + Self.fartherAClass * Double(units.count), 1)
    let slack: Double = Self.ofRival * span * min(rival, farthest)
    return max(0, (1 - likenesses[index]) / (radii[index] + slack))
  }

  /// The mean cosine distance from a view to the nearest other. A lone view's is 1.
  private static func step(_ units: [Vector]) -> Double {
    guard units.count > 1 else { return 1 }
    let nearest: Vector = units.indices.map { own in
      units.indices.filter { $0 != own }.map { units[own].dot(units[$0]) }.highest
    }
    return max(0, 1 - nearest.mean)
  }
}
