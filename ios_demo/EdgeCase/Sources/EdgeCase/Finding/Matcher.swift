/// The closer look: how like each object a crop is, and how like it must be.
struct Matcher {
  /// Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre.
  private static let nearestShare = 0.75

  private static let offset = 0.13
  private static let ofStep = 0.45
  private static let ofNearestGap = 0.25
  private static let widestRadius = 0.53
  /// Steps are taken among this few views, or a video's would be shorter than those to a new photo.
  private static let stepViews = 5
  private static let loneGap = 0.7

  /// Each class's views, at length 1.
  let units: [[Vector]]
  /// Each class's centre, at length 1.
  private let directions: [Vector]
  /// How far below 1 a likeness may be.
  private let radii: Vector

  /// An object whose views are close together, or that has a look-alike, is held tighter.
  init(views: Examples) throws {
    units = views.classes.members.map { $0.map { views.embedding(at: $0).unit } }
    let centres = units.map(Vector.init(meanOf:))
    directions = centres.map(\.unit)
    radii = zip(units, try Views.gaps(centres)).map { own, gaps -> Double in
      let step: Double = Self.ofStep * Self.step(own.spaced(Self.stepViews))
      let gap: Double = Self.ofNearestGap * (gaps.min() ?? Self.loneGap)
      return min(Self.offset + step + gap, Self.widestRadius)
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

  /// In units of the class's radius.
  func distance(likeness: Double, to index: Int) -> Double {
    max(0, (1 - likeness) / radii[index])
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
