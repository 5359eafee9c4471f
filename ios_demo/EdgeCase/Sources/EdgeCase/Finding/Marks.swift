import Foundation

/// What finding keeps of one teaching photo's cells.
struct Mark {
  let box: Box
  /// The mean cell of the object.
  let prototype: [Float]
  /// The mean cell of all else.
  let surroundings: [Float]
}

/// Works out where the object is in each teaching photo, from what its photos have in common.
///
/// The table is in common too. So cells are compared by how they differ from their own photo's edge,
/// and those are favoured that are central, strong, and unlike empty rooms.
enum Marks {
  /// A photo is compared with its object's first photos alone, so adding more changes no mark.
  static let peers = 5

  /// The marks of the `wanted` among one object's photos. `didMark` is called after each.
  static func of(
    _ photos: [Photo], wanted: [Int], bundle: ModelBundle, didMark: () -> Void
  ) async throws -> [Mark] {
    var first: [Study] = []
    for photo in photos.prefix(peers) { first.append(try await Study(photo, bundle: bundle)) }
    var marks: [Mark] = []
    for index in wanted {
      let study = index < peers ? first[index] : try await Study(photos[index], bundle: bundle)
      let others = first.indices.filter { $0 != index }.map { first[$0] }
      marks.append(study.mark(peers: others.filter(study.learns(from:))))
      didMark()
    }
    return marks
  }
}

private enum Rule {
  // The weights of a cell's prior.
  static let offCentre = 0.07
  static let strength = 0.08
  static let likeARoom = 0.25
  static let outsideARegion = 2.0

  static let peersPrior = 0.5
  static let lonePrior = 2.0
  static let loneFalloff = 3.0
  /// Photos whose cells agree this well in place are near-copies, which have everything in common.
  static let sameFrame = 0.85

  // Of the way from a heat's median to its peak: a box's edge, and where a cell counts not, and fully.
  static let edge = 0.35
  static let faint = 0.1
  static let full = 0.7
  static let leastWeight = 0.05
}

private struct Study {
  private let cells: Cells
  /// Each cell less the mean of the edge, at length 1.
  private let contrasts: [Vector]
  private let prior: Vector
  private let given: Box?
  private let isBlank: Bool

  init(_ photo: Photo, bundle: ModelBundle) async throws {
    let side = try bundle.manifest.cellSizesForFinding().frame
    let square = try photo.frame(shortSide: side).squashed(side: side)
    let cells = try await Cells(of: square, bundle: bundle)
    let (grid, ends) = (cells.grid, [0, cells.grid - 1])
    let edge = cells.units.indices.filter { ends.contains($0 / grid) || ends.contains($0 % grid) }
    let usual = Vector(meanOf: edge.map { cells.units[$0] })
    self.cells = cells
    contrasts = cells.units.map { $0.minus(usual).unit }
    prior = Self.prior(cells, given: photo.region, rooms: bundle.background.cells)
    given = photo.region
    isBlank = square.isBlank
  }

  /// Whether `peer` says anything of where the object is here.
  func learns(from peer: Study) -> Bool {
    let agreement = zip(peer.contrasts, contrasts).map { $0.dot($1) }.mean
    return !peer.isBlank && (peer.given != nil || agreement < Rule.sameFrame)
  }

  func mark(peers: [Study]) -> Mark {
    if let given { return mark(given, weights: cells.coverage(given)) }
    let raw = peers.isEmpty ? loneHeat() : heat(peers: peers)
    let median = raw.median
    let heat = raw.map { $0 - median }
    let (box, peak) = (cells.box(around: heat, edge: Rule.edge), max(heat.highest, 1e-12))
    let weights = zip(cells.coverage(box), heat).map { inside, heat -> Double in
      let sureness: Double = (heat / peak - Rule.faint) / (Rule.full - Rule.faint)
      return inside * (min(max(sureness, 0), 1) + Rule.leastWeight)
    }
    return mark(box, weights: weights)
  }

  private func mark(_ box: Box, weights: Vector) -> Mark {
    func mean(_ weights: Vector) -> [Float] {
      let total = max(weights.reduce(0, +), .leastNormalMagnitude)
      return Vector(sumOf: cells.units, weights: weights).map { Float($0 / total) }
    }
    let outside = cells.coverage(box).map { 1 - $0 + 1e-3 }  // A box may be the whole frame.
    return Mark(box: box, prototype: mean(weights), surroundings: mean(outside))
  }

  /// How well each cell is matched in the peers.
  private func heat(peers: [Study]) -> Vector {
    zip(contrasts, prior).map { contrast, prior -> Double in
      let matches: Vector = peers.map { peer in
        zip(peer.contrasts, peer.prior).map { contrast.dot($0) + Rule.peersPrior * $1 }.highest
      }
      return matches.mean + prior
    }
  }

  /// How well each cell is matched by the photo's own middle.
  private func loneHeat() -> Vector {
    let weights = Cells.offCentre(grid: cells.grid).map { exp(-Rule.loneFalloff * $0) }
    var heat = contrasts.map(Vector(sumOf: contrasts, weights: weights).unit.dot)
    heat.add(prior, times: Rule.lonePrior)
    return heat
  }

  private static func prior(_ cells: Cells, given: Box?, rooms: [Vector]) -> Vector {
    if let given {
      let inside = cells.coverage(given)
      let most = max(inside.highest, .leastNormalMagnitude)
      return inside.map { Rule.outsideARegion * ($0 / most - 1) }
    }
    let usual = cells.lengths.mean
    var prior: Vector = cells.lengths.map { Rule.strength * log($0 / usual) }
    prior.add(Cells.offCentre(grid: cells.grid), times: -Rule.offCentre)
    prior.add(cells.units.map { max(0, rooms.map($0.dot).highest) }, times: -Rule.likeARoom)
    return prior
  }
}
