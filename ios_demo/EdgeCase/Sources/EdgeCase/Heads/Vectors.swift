import Foundation

/// The heads subtract large numbers, so they work in float64.
typealias Vector = [Double]

extension Vector {
  init(widening values: some Collection<Float>) { self = values.map(Double.init) }

  /// Of one row or more.
  init(meanOf rows: [Vector]) {
    self = rows.reduce(into: Vector.zeros(rows[0].count)) { $0.add($1) }
      .scaled(by: 1 / Double(rows.count))
  }

  /// Of one row or more, each times its weight.
  init(sumOf rows: [Vector], weights: Vector) {
    self = zip(rows, weights).reduce(into: Vector.zeros(rows[0].count)) {
      $0.add($1.0, times: $1.1)
    }
  }

  static func zeros(_ count: Int) -> Vector { Vector(repeating: 0, count: count) }

  var mean: Double { reduce(0, +) / Double(count) }

  var median: Double {
    let sorted = sorted()
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2
  }

  /// Minus infinity if there are no values.
  var highest: Double { reduce(-.infinity) { Swift.max($0, $1) } }

  /// The first position of the highest value.
  var argmax: Int { indices.reduce(0) { self[$1] > self[$0] ? $1 : $0 } }

  var roundedToFloat: Vector { map { Double(Float($0)) } }

  var length: Double { dot(self).squareRoot() }

  /// At length 1. Zero stays zero.
  var unit: Vector { scaled(by: 1 / Swift.max(length, 1e-12)) }

  var softmax: Vector {
    let largest = self.max() ?? 0
    // Testing for equality keeps an infinite logit from becoming NaN.
    let exponentials = map { $0 == largest ? 1 : exp($0 - largest) }
    return exponentials.scaled(by: 1 / exponentials.reduce(0, +))
  }

  /// Over the length of the shorter vector.
  func dot(_ other: Vector) -> Double {
    let count = Swift.min(count, other.count)
    let whole = count - count % 4
    // The compiler may not reorder a floating-point sum, so the lanes are spelled out.
    var sum = withUnsafeBytes { left in
      other.withUnsafeBytes { right in
        var lanes = SIMD4<Double>.zero
        for offset in stride(from: 0, to: whole * 8, by: 32) {
          lanes +=
            left.loadUnaligned(fromByteOffset: offset, as: SIMD4<Double>.self)
            * right.loadUnaligned(fromByteOffset: offset, as: SIMD4<Double>.self)
        }
        return lanes.sum()
      }
    }
    for index in whole..<count { sum += self[index] * other[index] }
    return sum
  }

  func scaled(by factor: Double) -> Vector { map { $0 * factor } }

  /// Element by element.
  func times(_ other: Vector) -> Vector { zip(self, other).map { $0 * $1 } }

  func minus(_ other: Vector) -> Vector {
    var difference = self
    difference.add(other, times: -1)
    return difference
  }

  /// Adds to as many elements as `other` has.
  mutating func add(_ other: Vector, times factor: Double = 1) {
    precondition(other.count <= count)
    // Without bounds checks, the compiler vectorises it.
    withUnsafeMutableBufferPointer { sums in
      other.withUnsafeBufferPointer { other in
        for index in other.indices { sums[index] += factor * other[index] }
      }
    }
  }
}
