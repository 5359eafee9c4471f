/// A frame as a grid of g × g cells, row by row, each of which describes what lies there.
///
/// A *heat* is a number for each cell.
struct Cells {
  /// A box's edges lie on a grid this many times finer than the cells.
  private static let finer = 2

  let grid: Int
  /// At length 1.
  let units: [Vector]
  /// Objects tend to give longer cells than walls do.
  let lengths: Vector

  /// Runs the cells graph.
  init(of squashed: Square, bundle: ModelBundle) async throws {
    let sizes = try bundle.manifest.cellSizesForFinding()
    let planes = try await bundle.graphs.cells(image: squashed.planes)
    let count = sizes.grid * sizes.grid
    let cells: [Vector] = (0..<count).map { cell in
      (0..<sizes.channels).map { Double(planes[$0 * count + cell]) }
    }
    grid = sizes.grid
    units = cells.map(\.unit)
    lengths = cells.map { max($0.length, 1e-12) }
  }

  /// The share of each cell that lies in `box`.
  func coverage(_ box: Box) -> Vector {
    func along(_ low: Double, _ high: Double) -> Vector {
      let (from, to) = (low * Double(grid), high * Double(grid))
      return (0..<grid).map { max(0, min(Double($0 + 1), to) - max(Double($0), from)) }
    }
    let across = along(box.x0, box.x1)
    return along(box.y0, box.y1).flatMap(across.scaled(by:))
  }

  /// The box that best holds where `heat` is above the share `edge` of its peak.
  func box(around heat: Vector, edge: Double) -> Box {
    // The bilinear weights from the cells of a row to each of its finer steps.
    let spread: [Vector] = (0..<grid * Self.finer).map { step in
      let place = min(max((Double(step) + 0.5) / Double(Self.finer) - 0.5, 0), Double(grid - 1))
      return (0..<grid).map { max(0, 1 - abs(place - Double($0))) }
    }
    let rows = (0..<grid).map { Vector(heat[$0 * grid..<($0 + 1) * grid]) }
    let fine = spread.map { spread.map(Vector(sumOf: rows, weights: $0).dot) }
    let level = edge * fine.map(\.highest).highest
    return Self.bestBox(fine.map { $0.map { $0 - level } })
  }

  /// Each cell's squared distance from the middle, which is 1 at the middle of an edge.
  static func offCentre(grid: Int) -> Vector {
    let places: Vector = (0..<grid).map { 2 * Double($0) / Double(max(grid - 1, 1)) - 1 }
    let squares: Vector = places.map { $0 * $0 }
    return squares.flatMap { row in squares.map { row + $0 } }
  }

  /// The box in a square of gains and losses that has the largest sum.
  static func bestBox(_ gains: [Vector]) -> Box {
    let side = gains.count
    var best = (sum: -Double.infinity, corners: [0, 0, side, side])
    for top in 0..<side {
      var band = Vector.zeros(side)
      for bottom in top..<side {
        band.add(gains[bottom])
        var (left, sum) = (0, 0.0)
        for right in 0..<side {
          if sum < 0 { (left, sum) = (right, 0) }
          sum += band[right]
          if sum > best.sum { best = (sum, [left, top, right + 1, bottom + 1]) }
        }
      }
    }
    return Box(corners: best.corners.map { Double($0) / Double(side) })
  }
}
