/// The closer look: how like each object a crop is, and how like it must be.
struct Matcher {
  /// Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre.
  private static let nearestShare = 0.75

  private static let ofStep = 0.545
  private static let ofTurn = 0.15
  private static let ofRival = 0.37
  /// Steps are taken among this few views, or a video's would be shorter than those to a new photo.
  private static let stepViews = 5
  /// A few views give a noisy step, so the rest of it is the mean of all classes that have one.
  private static let ownStep = 0.35
  /// Its share, beside the first's. One rival may be near by chance.
  private static let secondRival = 0.25

  // In spans. A lone view is taken to have the longest step.
  private static let longestStep = 0.375
  /// It keeps two taught twins from hiding each other.
  private static let nearestRival = 0.42
  // Among few classes, it proves little that none of the others is near.
  private static let farthestRival = 0.6
  private static let fartherAClass = 0.015
  private static let mostClasses = 10
  /// Each turn is one more chance for a stranger to match.
  private static let lessIfTurned = 0.05

  private static let leastSpan = 1e-6

  /// Each class's views, at length 1.
  let units: [[Vector]]
  /// Each class's centre, at length 1.
  private let directions: [Vector]
  /// The same at each turn.
  private let turned: [[Vector]]
  /// How far below 1 a likeness may be, before the rival has its say.
  private let radii: Vector
  /// How far apart the model puts unrelated things: a view, and its own values shuffled.
  private let span: Double

  /// An object is held tighter the less it changes from view to view, and as it is turned.
  init(views: Examples, turned: [Turns.Centres]) {
    self.turned = turned.map { $0.map { Vector(widening: $0) } }
    units = views.classes.members.map { $0.map { views.embedding(at: $0).unit } }
    directions = units.map { Vector(meanOf: $0).unit }
    let shuffled: Vector = units.joined().map { $0.mean * $0.mean * Double($0.count) }
    let span = max(1 - shuffled.mean, Self.leastSpan)
    self.span = span
    let turns: Vector = zip(directions, self.turned).map { max(0, 1 - $1.map($0.dot).mean) }
    radii = zip(Self.pooledSteps(units), turns).map { step, turn -> Double in
      Self.ofStep * min(step, Self.longestStep * span) + Self.ofTurn * turn
    }
  }

  /// For each class, at most 1.
  func likenesses(_ details: Vector) -> Vector {
    units.indices.map { index -> Double in
      let central = directions[index].dot(details)
      let upright = central + Self.nearestShare * (units[index].map(details.dot).highest - central)
      return max(upright, turned[index].map(details.dot).highest - Self.lessIfTurned * span)
    }
  }

  /// In units of the class's radius, which shrinks as the crop resembles any other class.
  ///
  /// What a crop shares with a rival is common to things of its kind, and proves less.
  func distance(_ likenesses: Vector, to index: Int) -> Double {
    let others: Vector = likenesses.indices.filter { $0 != index }.map { likenesses[$0] }
    let rivals: Vector = others.isEmpty ? [-1] : others.sorted().suffix(2)
    let shared: Double = rivals.highest + Self.secondRival * (rivals[0] - rivals.highest)
    let rival: Double = max((1 - shared) / span, Self.nearestRival)
    let classes = Double(min(units.count, Self.mostClasses))
    let farthest: Double = Self.farthestRival + Self.fartherAClass * classes
    let slack: Double = Self.ofRival * span * min(rival, farthest)
    return max(0, (1 - likenesses[index]) / (radii[index] + slack))
  }

  private static func pooledSteps(_ classes: [[Vector]]) -> Vector {
    let steps: [Double?] = classes.map { $0.count > 1 ? step($0.spaced(stepViews)) : nil }
    let usual: Double = steps.compactMap { $0 }.mean
    return steps.map { own -> Double in own.map { usual + ownStep * ($0 - usual) } ?? 1 }
  }

  /// The mean cosine distance from a view to the nearest other.
  private static func step(_ units: [Vector]) -> Double {
    let nearest: Vector = units.indices.map { own in
      units.indices.filter { $0 != own }.map { units[own].dot(units[$0]) }.highest
    }
    return max(0, 1 - nearest.mean)
  }
}
