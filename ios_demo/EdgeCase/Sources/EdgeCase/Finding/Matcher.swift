/// The closer look: how like each object a crop is, and how like it must be.
struct Matcher {
  /// Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre.
  private static let nearestShare = 0.5

  private static let offset = 0.09
  private static let ofStep = 0.38
  private static let longestStep = 0.7
  /// Steps are taken among this few views, or a video's would be shorter than those to a new photo.
  private static let stepViews = 5

  private static let ofRival = 0.39
  private static let leastRival = 0.15
  /// It keeps two taught twins from hiding each other.
  private static let mostRival = 0.6
  private static let absentRival = 0.35

  /// Each class's views, at length 1.
  let units: [[Vector]]
  /// Each class's centre, at length 1.
  private let directions: [Vector]
  /// How far below 1 a likeness may be, before the rival has its say.
  private let radii: Vector

  /// An object whose views are close together is held tighter.
  init(views: Examples) {
    units = views.classes.members.map { $0.map { views.embedding(at: $0).unit } }
    directions = units.map { Vector(meanOf: $0).unit }
    radii = units.map { own -> Double in
      Self.offset + Self.ofStep * min(Self.step(own.spaced(Self.stepViews)), Self.longestStep)
    }
  }

  /// For each class, at most 1.
  func likenesses(_ embedding: [Float]) -> Vector {
    let query = Vector(widening: embedding).unit
    return zip(units, directions).map { own, direction -> Double in
      let central = direction.dot(query)
      return central + Self.nearestShare * (own.map(query.dot).highest - central)
    }
  }

  /// In units of the class's radius, which shrinks as the crop resembles any other class.
  ///
  /// What a crop shares with a rival is common to things of its kind, and proves less.
  func distance(_ likenesses: Vector, to index: Int) -> Double {
    let others: Vector = likenesses.indices.filter { $0 != index }.map { likenesses[$0] }
    let rival: Double =
      others.isEmpty ? Self.absentRival : min(max(others.highest, Self.leastRival), Self.mostRival)
    let radius: Double = radii[index] + Self.ofRival * (1 - rival)
    return max(0, (1 - likenesses[index]) / radius)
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
