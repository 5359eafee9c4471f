/// A thing on a desk lies any way round, so each class is also learned from turned crops.
enum Turns {
  /// One, two and three quarter turns, anticlockwise.
  static let count = 3
  /// Only so many of a class are turned, since more gain nothing.
  private static let photos = 3

  /// A class's centre at each turn.
  typealias Centres = [[Float]]

  /// Those of each class. Those of `earlier` that would come out the same are not made again.
  static func all(
    of crops: [LabelledPhoto], _ adapted: Adaptation, earlier: Earlier?, turned: [Centres],
    bundle: ModelBundle, progress: (_ classes: Int) -> Void
  ) async throws -> [Centres] {
    var known: [[LabelledPhoto.Key]: Centres] = [:]
    if let earlier, earlier.gammas == adapted.gammas {
      let causes = chosen(earlier.examples.classes, blank: earlier.notes.blank).map {
        $0.map { earlier.context[$0].key }
      }
      known = Dictionary(zip(causes, turned)) { $1 }
    }
    var all: [Centres] = []
    for positions in chosen(adapted.examples.classes, blank: adapted.blank) {
      let own = positions.map { crops[$0] }
      if let kept = known[own.map(\.key)] {
        all.append(kept)
      } else {
        all.append(try await centres(of: own, gammas: adapted.gammas, bundle: bundle))
      }
      progress(all.count)
    }
    return all
  }

  /// Each class's first photos. A blank one counts only if the class has no other kind.
  private static func chosen(_ classes: [Int], blank: [Bool]) -> [ArraySlice<Int>] {
    classes.members.map { $0.preferring { !blank[$0] }.prefix(photos) }
  }

  private static func centres(
    of crops: [LabelledPhoto], gammas: [Float], bundle: ModelBundle
  ) async throws -> Centres {
    var squares = try crops.map { try $0.photo.square(side: bundle.manifest.imageSize) }
    var centres: Centres = []
    for _ in 0..<count {
      squares = squares.map(\.turned)
      var rows: [Vector] = []
      for square in squares {
        rows.append(Vector(widening: try await Details.of(bundle.graphs, square, gammas)))
      }
      centres.append(Vector(meanOf: rows).unit.map(Float.init))
    }
    return centres
  }
}
