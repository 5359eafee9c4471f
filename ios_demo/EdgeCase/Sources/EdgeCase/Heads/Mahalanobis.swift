// Mahalanobis heads (Bateni et al., "Improved Few-Shot Visual Classification", CVPR 2020).
//
// The score of class k is -(x - μₖ)ᵀ Qₖ⁻¹ (x - μₖ). With the class's residuals as the rows of Rₖ,
// and CᵀC the covariance of the whole context,
//
//     Qₖ = I + (CᵀC + RₖᵀRₖ) / (nₖ + 1)

extension AffineHead {
  /// The share of a usual class's noise that the larger ones are given.
  private static let handicap = 0.6

  /// One Q for all classes, in which each has the same weight, whatever its size.
  ///
  /// The query's own term is then the same for every class, so the scores leave it out.
  init(sharedMahalanobis examples: Examples) throws {
    let residuals = examples.residuals()
    let means = Self.handicapped(examples.meanRows(), residuals: residuals)
    let padding = Vector.zeros(means[0].count - examples.length)
    let within = residuals.flatMap { rows in
      rows.map { $0.scaled(by: 1 / Double(rows.count).squareRoot()) + padding }
    }
    let harmonicCount: Double = 1 / residuals.map { 1 / Double($0.count) }.mean
    let centre = Vector(meanOf: means)
    let between = means.map { $0.minus(centre).scaled(by: 1 / (harmonicCount + 1).squareRoot()) }
    let ridge = try Ridge(rows: within + between, weight: 1 / Double(means.count))
    let solved = try means.map { mean in
      try Task.checkCancellation()
      return ridge.solve(mean)
    }
    self.init(
      weights: solved.map { Vector($0.prefix(examples.length)).scaled(by: 2) },
      biases: zip(solved, means).map { -$0.dot($1) })
  }

  /// The mean of a few photos is noisy, and so lies far from every query: a large class would take
  /// the small ones' queries. Its mean is therefore moved as far, along an axis of its own.
  private static func handicapped(_ means: [Vector], residuals: [[Vector]]) -> [Vector] {
    // Not the smallest count: an object that always looks the same has one view, and an exact mean.
    let usual = Double(residuals.map(\.count).sorted()[(residuals.count - 1) / 2])
    let noise = residuals.map { rows -> Double in
      let count = Double(rows.count)
      let variance: Double = rows.map { $0.dot($0) }.reduce(0, +) / max(count - 1, 1)
      let excess: Double = 1 / usual - 1 / count
      return handicap * variance * max(excess, 0)
    }
    let axes = noise.indices.filter { noise[$0] > 0 }
    return means.indices.map { index in
      let own: Vector = axes.map { $0 == index ? noise[index].squareRoot() : 0 }
      return means[index] + own
    }
  }
}

/// A Q for each class, as a base `A = I + CᵀC / (nₖ + 1)` and a correction of rank nₖ.
///
/// Classes with the same number of photos share a base, so a query needs few solves.
struct MahalanobisHead: Head {
  private struct Class {
    let base: Int
    let mean: Vector
    /// `A⁻¹ μₖ`
    let solvedMean: Vector
    /// The rows of `W = Rₖ / √(nₖ + 1)`, and the factor of `I + W A⁻¹ Wᵀ`.
    let correction: [Vector]
    let cholesky: Cholesky
  }

  private var bases: [Ridge] = []
  private var classes: [Class] = []

  init(_ examples: Examples) throws {
    let covariance = examples.covarianceFactor()
    var baseForCount: [Int: Int] = [:]
    for (mean, residuals) in zip(examples.meanRows(), examples.residuals()) {
      let weight = 1 / Double(residuals.count + 1)
      // A correction of rank above D would be larger than a base of the class's own.
      let isLarge = residuals.count > examples.length
      let base = baseForCount[residuals.count] ?? bases.count
      if base == bases.count {
        bases.append(try Ridge(rows: isLarge ? covariance + residuals : covariance, weight: weight))
        if !isLarge { baseForCount[residuals.count] = base }
      }
      let correction = isLarge ? [] : residuals.map { $0.scaled(by: weight.squareRoot()) }
      let solved = correction.map(bases[base].solve)
      let cholesky = try Cholesky(
        identityPlus: { correction[$0].dot(solved[$1]) }, size: correction.count)
      classes.append(
        Class(
          base: base, mean: mean, solvedMean: bases[base].solve(mean),
          correction: correction, cholesky: cholesky))
    }
  }

  func scores(_ query: Vector) -> Vector {
    let solvedQueries = bases.map { $0.solve(query) }
    return classes.map { one in
      let solved = solvedQueries[one.base].minus(one.solvedMean)
      let explained = one.cholesky.whiten(one.correction.map(solved.dot))
      return explained.dot(explained) - query.minus(one.mean).dot(solved)
    }
  }
}

/// Only the diagonal of each class's Q.
struct DiagonalMahalanobisHead: Head {
  private let means: [Vector]
  private let variances: [Vector]

  init(_ examples: Examples) {
    func sumOfSquares(_ rows: [Vector], plus start: Vector) -> Vector {
      rows.reduce(into: start) { sum, row in sum.add(row.map { $0 * $0 }) }
    }
    let whole = sumOfSquares(examples.covarianceFactor(), plus: .zeros(examples.length))
    means = examples.meanRows()
    variances = examples.residuals().map { residuals in
      let damping = Double(residuals.count + 1)
      return sumOfSquares(residuals, plus: whole).map { 1 + $0 / damping }
    }
  }

  func scores(_ query: Vector) -> Vector {
    zip(means, variances).map { mean, variance in
      let offset = query.minus(mean)
      return -offset.dot(zip(offset, variance).map(/))
    }
  }
}
