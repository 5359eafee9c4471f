// Mahalanobis heads (Bateni et al., "Improved Few-Shot Visual Classification", CVPR 2020).
//
// The score of class k is -(x - μₖ)ᵀ Qₖ⁻¹ (x - μₖ). With the class's residuals as the rows of Rₖ,
// and CᵀC the covariance of the whole context,
//
//     Qₖ = I + (CᵀC + RₖᵀRₖ) / (nₖ + 1)

extension AffineHead {
  /// One Q for all classes: the pooled covariance for the class's, and N / K for nₖ.
  ///
  /// The query's own term is then the same for every class, so the scores leave it out.
  init(sharedMahalanobis examples: Examples) throws {
    let (means, counts) = (examples.meanRows(), examples.counts.map(Double.init))
    let total = Double(examples.classes.count)
    let centre = zip(means, counts).reduce(into: Vector.zeros(examples.length)) {
      $0.add($1.0, times: $1.1 / total)
    }
    let damping = total / Double(means.count) + 1
    let between = zip(means, counts).map {
      $0.minus(centre).scaled(by: ($1 / damping).squareRoot())
    }
    let ridge = try Ridge(rows: examples.residuals().joined() + between, weight: 1 / total)
    let solved = try means.map { mean in
      try Task.checkCancellation()
      return ridge.solve(mean)
    }
    self.init(
      weights: solved.map { $0.scaled(by: 2) }, biases: zip(solved, means).map { -$0.dot($1) })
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
