import Foundation

/// The heads subtract large numbers, so they work in float64.
typealias Vector = [Double]

extension Vector {
  init(widening values: some Collection<Float>) { self = values.map(Double.init) }

  static func zeros(_ count: Int) -> Vector { Vector(repeating: 0, count: count) }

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

  func minus(_ other: Vector) -> Vector {
    var difference = self
    difference.add(other, times: -1)
    return difference
  }

  /// Adds to as many elements as `other` has.
  mutating func add(_ other: Vector, times factor: Double = 1) {
    for index in other.indices { self[index] += factor * other[index] }
  }
}
