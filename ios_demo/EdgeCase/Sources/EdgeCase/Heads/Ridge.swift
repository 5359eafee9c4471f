/// The factor L of a matrix `I + G = LLᵀ`, where G is symmetric and has no negative eigenvalue.
struct Cholesky {
  /// Row i has i + 1 elements.
  private var rows: [Vector] = []

  init(identityPlus entry: (_ row: Int, _ column: Int) -> Double, size: Int) throws {
    for index in 0..<size {
      try Task.checkCancellation()
      var row = whiten((0..<index).map { entry(index, $0) })
      // No pivot of I + G is below 1, except by rounding.
      row.append(max(1, 1 + entry(index, index) - row.dot(row)).squareRoot())
      rows.append(row)
    }
  }

  /// `L⁻¹ v`
  func whiten(_ vector: Vector) -> Vector {
    var solved = Vector()
    solved.reserveCapacity(vector.count + 1)
    for (row, value) in zip(rows, vector) {
      solved.append((value - row.dot(solved)) / row[solved.count])
    }
    return solved
  }

  /// `(I + G)⁻¹ v`
  func solve(_ vector: Vector) -> Vector {
    var solved = whiten(vector)
    for index in rows.indices.reversed() {
      let value = solved[index] / rows[index][index]
      solved.add(rows[index], times: -value)
      solved[index] = value
    }
    return solved
  }
}

/// Solves with `I + weight · UᵀU`, in whichever of U's two spaces is smaller.
///
/// A context mostly has fewer photos than an embedding has elements. Woodbury's identity then
/// spares a D × D matrix, which is 13 MB at D = 1280.
struct Ridge {
  private let weight: Double
  private let cholesky: Cholesky
  /// U, if the factor is that of `I + weight · UUᵀ`.
  private let rows: [Vector]?

  init(rows: [Vector], weight: Double) throws {
    let length = rows[0].count
    let isWide = rows.count < length
    let vectors = isWide ? rows : (0..<length).map { column in rows.map { $0[column] } }
    self.weight = weight
    self.rows = isWide ? rows : nil
    cholesky = try Cholesky(
      identityPlus: { weight * vectors[$0].dot(vectors[$1]) }, size: vectors.count)
  }

  func solve(_ vector: Vector) -> Vector {
    guard let rows else { return cholesky.solve(vector) }
    var solved = vector
    for (row, share) in zip(rows, cholesky.solve(rows.map(vector.dot))) {
      solved.add(row, times: -weight * share)
    }
    return solved
  }
}
