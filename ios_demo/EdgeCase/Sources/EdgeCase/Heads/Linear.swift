import Foundation

extension AffineHead {
  private static let steps = 500
  private static let batchSize = 128
  private static let rates = (first: 1e-3, last: 1e-5)
  private static let weightDecay = 1e-5

  /// UpperCaSE's head: Adam from zero weights, with the paper's schedule.
  ///
  /// The seed is fixed, so the result is too. The batches are not NumPy's, so it is close to
  /// Python's and not equal to it.
  init(linear examples: Examples) throws {
    let inputs = examples.embeddingRows().map { $0 + [1] }
    let zeros = Array(repeating: Vector.zeros(examples.length + 1), count: examples.classCount)
    var weights = zeros
    var optimisers = zeros.map { Adam(momentum: $0, variance: $0) }
    var random = SplitMix64(seed: 0)
    for step in 1...Self.steps {
      try Task.checkCancellation()
      var repeats = Vector.zeros(inputs.count)
      for _ in 0..<Self.batchSize { repeats[Int.random(in: inputs.indices, using: &random)] += 1 }

      var gradients = weights.map { $0.scaled(by: Self.weightDecay) }
      for row in inputs.indices where repeats[row] > 0 {
        var errors = weights.map(inputs[row].dot).softmax
        errors[examples.classes[row]] -= 1
        let share = repeats[row] / Double(Self.batchSize)
        for k in errors.indices { gradients[k].add(inputs[row], times: errors[k] * share) }
      }

      let elapsed = Double(step - 1) / Double(Self.steps - 1)
      let rate = Self.rates.first + (Self.rates.last - Self.rates.first) * elapsed
      for k in weights.indices {
        weights[k].add(optimisers[k].direction(gradients[k], step: step), times: -rate)
      }
    }
    self.init(
      weights: weights.map { Vector($0.dropLast()) }, biases: weights.map { $0[examples.length] })
  }
}

private struct Adam {
  var momentum: Vector
  var variance: Vector

  mutating func direction(_ gradient: Vector, step: Int) -> Vector {
    let momentumBias: Double = 1 - pow(0.9, Double(step))
    let varianceBias: Double = 1 - pow(0.999, Double(step))
    momentum.add(gradient.minus(momentum), times: 0.1)
    variance.add(gradient.map { $0 * $0 }.minus(variance), times: 0.001)
    return zip(momentum, variance).map { (mean: Double, square: Double) -> Double in
      let spread: Double = (square / varianceBias).squareRoot() + 1e-8
      return mean / momentumBias / spread
    }
  }
}
