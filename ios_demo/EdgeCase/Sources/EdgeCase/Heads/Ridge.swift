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
  /// This many rows stay in the cache while they are added to the whole triangle.
  private static let block = 32

  private let weight: Double
  private let cholesky: Cholesky
  /// U, if the factor is that of `I + weight · UUᵀ`.
  private let rows: [Vector]?

  init(rows: [Vector], weight: Double) throws {
    let length = rows[0].count
    let isWide = rows.count < length
    let gram = try Self.gram(isWide ? (0..<length).map { column in rows.map { $0[column] } } : rows)
    self.weight = weight
    self.rows = isWide ? rows : nil
    cholesky = try Cholesky(identityPlus: { weight * gram[$0][$1] }, size: gram.count)
  }

  func solve(_ vector: Vector) -> Vector {
    guard let rows else { return cholesky.solve(vector) }
    var solved = vector
    for (row, share) in zip(rows, cholesky.solve(rows.map(vector.dot))) {
      solved.add(row, times: -weight * share)
    }
    return solved
  }

  /// The lower triangle of `UᵀU`. It is most of a large library's edit, so it takes four rows at a
  /// time, in a loop that the compiler vectorises.
  private static func gram(_ rows: [Vector]) throws -> [Vector] {
    let length = rows[0].count
    var triangle = (1...length).map(Vector.zeros)
    for first in stride(from: 0, to: rows.count, by: block) {
      try Task.checkCancellation()
      let some = rows[first...].prefix(block)
      (Vector(some.joined()) + .zeros(3 * length)).withUnsafeBufferPointer { flat in
        for last in triangle.indices {
          triangle[last].withUnsafeMutableBufferPointer { sums in
            for a in stride(from: 0, to: some.count * length, by: 4 * length) {
              let (b, c, d) = (a + length, a + 2 * length, a + 3 * length)
              let (ofA, ofB) = (flat[a + last], flat[b + last])
              let (ofC, ofD) = (flat[c + last], flat[d + last])
              for column in sums.indices {
                let one: Double = ofA * flat[a &+ column] + ofB * flat[b &+ column]
                let other: Double = ofC * flat[c &+ column] + ofD * flat[d &+ column]
                sums[column] += one + other
              }
            }
          }
        }
      }
    }
    return triangle
  }
}
