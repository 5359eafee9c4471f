/// Counts each view of an object once, however many photos show it.
///
/// The frames of a phone held still are hardly more evidence than one of them. Taken one by one,
/// they would pull their class's mean toward them, and make objects seem never to vary.
enum Views {
  /// The view of a photo that shows nothing.
  static let noView = -1

  // Photos are one view within this cosine distance, and this share of that between two classes.
  private static let farthest = 0.09
  private static let shareOfGap = 0.17
  /// A photo is compared with only this many of its class's latest views, to bound the cost.
  private static let recent = 64

  /// The cosine distance within which photos are one view.
  static func reach(at meanGap: Double, farthest: Double = farthest) -> Double {
    min(farthest, shareOfGap * meanGap)
  }

  /// Each photo's view. Views are numbered class by class.
  ///
  /// A blank photo has `noView`, unless its class has no other kind.
  static func group(_ photos: Examples, blank: [Bool], farthest: Double = farthest) throws -> [Int]
  {
    let shown = photos.classes.members.map { $0.preferring { !blank[$0] } }
    func units(_ positions: [Int]) -> [Vector] { positions.map { photos.embedding(at: $0).unit } }
    var reach = farthest
    if shown.count > 1 {
      let between = try gaps(shown.map { Vector(meanOf: units($0)) })
      reach = Self.reach(at: between.map(\.mean).mean, farthest: farthest)
    }
    var views = Array(repeating: noView, count: photos.classes.count)
    var count = 0
    for positions in shown {
      let own = try groupClass(units(positions), reach: reach)
      for (position, view) in zip(positions, own) { views[position] = count + view }
      count += own.reduce(0, max) + 1
    }
    return views
  }

  /// One example for each view: the mean of its photos.
  static func merged(_ photos: Examples, views: [Int]) -> Examples {
    let members = views.members
    return Examples(
      embeddings: photos.means(of: members), classes: members.map { photos.classes[$0[0]] },
      length: photos.length)
  }

  /// Whether the views run from 0 up, each is of one class, and every class has one.
  static func fit(_ views: [Int], classes: [Int]) -> Bool {
    let shown = zip(views, classes).filter { $0.0 != noView }
    let owners = Dictionary(shown) { first, _ in first }
    return shown.allSatisfy { owners[$0.0] == $0.1 }
      && Set(owners.keys) == Set(0..<owners.count) && Set(owners.values) == Set(classes)
  }

  /// K × (K - 1): the mean cosine distance from each class's photos to each other class's.
  ///
  /// A class's centre is the mean of its embeddings at length 1.
  static func gaps(_ centres: [Vector]) throws -> [Vector] {
    try centres.indices.map { own in
      try Task.checkCancellation()
      return centres.indices.filter { $0 != own }.map { max(0, 1 - centres[own].dot(centres[$0])) }
    }
  }

  /// Each photo joins the nearest view within `reach`, or else starts one.
  private static func groupClass(_ units: [Vector], reach: Double) throws -> [Int] {
    var views: [(sum: Vector, direction: Vector)] = []
    return try units.map { photo in
      try Task.checkCancellation()
      let latest = views.indices.suffix(recent)
      let cosines: Vector = latest.map { views[$0].direction.dot(photo) }
      guard !cosines.isEmpty, 1 - cosines[cosines.argmax] < reach else {
        views.append((sum: photo, direction: photo))
        return views.count - 1
      }
      let view = latest.lowerBound + cosines.argmax
      views[view].sum.add(photo)
      views[view].direction = views[view].sum.unit
      return view
    }
  }
}
