// Heads that need only each class's mean.

struct CosineHead: Head {
  let directions: [Vector]

  func scores(_ query: Vector) -> Vector { directions.map(query.unit.dot) }
}

struct EuclideanHead: Head {
  let means: [Vector]

  func scores(_ query: Vector) -> Vector { means.map { -query.minus($0).length } }
}
