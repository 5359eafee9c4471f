/// From a frame's cells to a heat for each object: about 1 on the object, and 0 elsewhere.
struct Detector {
  // What an object is told apart from: its photos' surroundings, the other objects, and empty rooms.
  private static let objectsWeight = 0.36
  private static let roomsWeight = 0.3
  private static let ridge = 1.0

  /// A linear discriminant for each object.
  let discriminants: AffineHead

  func heats(_ cells: Cells) -> [Vector] {
    zip(discriminants.weights, discriminants.biases).map { weight, bias in
      cells.units.map { weight.dot($0) + bias }
    }
  }
}

extension Detector {
  /// From the marks of the views, and the background's cells. Each class counts the same.
  init(prototypes: Examples, surroundings: Examples, rooms: [Vector]) throws {
    var origin = Vector(meanOf: surroundings.meanRows())
    if !rooms.isEmpty { origin.add(Vector(meanOf: rooms).minus(origin), times: Self.roomsWeight) }
    func rows(_ examples: Examples, weight: Double) -> [Vector] {
      let counts = examples.counts
      return zip(examples.embeddingRows(), examples.classes).map { row, index in
        row.minus(origin).scaled(by: (weight / Double(counts.count * counts[index])).squareRoot())
      }
    }
    let roomShare = (Self.roomsWeight / Double(max(rooms.count, 1))).squareRoot()
    let factor =
      rows(surroundings, weight: 1) + rows(prototypes, weight: Self.objectsWeight)
      + rooms.map { $0.minus(origin).scaled(by: roomShare) }
    let ridge = try Ridge(rows: factor, weight: Double(origin.count) / Self.ridge)
    let offsets = prototypes.meanRows().map { $0.minus(origin) }
    let solved = offsets.map(ridge.solve)
    // Scaled each by its own reach, a plain object's heat would drown the others' in noise.
    let reaches: Vector = zip(solved, offsets).map { max($0.dot($1), 1e-12) }
    let usual = reaches.mean
    let weights = zip(solved, reaches).map { $0.scaled(by: 1 / ($1 * usual).squareRoot()) }
    discriminants = AffineHead(weights: weights, biases: weights.map { -$0.dot(origin) })
  }
}
