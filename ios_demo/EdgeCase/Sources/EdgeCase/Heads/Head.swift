/// The ways to get from an embedding to a score for each class.
public enum HeadName: String, CaseIterable, Codable, Sendable {
  case mahalanobisShared = "mahalanobis-shared"
  case mahalanobis
  case mahalanobisDiagonal = "mahalanobis-diagonal"
  case cosine, euclidean, linear

  /// Whether it fits to an `AffineHead`, which a profile stores.
  var isAffine: Bool { self == .mahalanobisShared || self == .linear }

  func fit(_ examples: Examples) throws -> any Head {
    switch self {
    case .mahalanobisShared: try AffineHead(sharedMahalanobis: examples)
    case .mahalanobis: try MahalanobisHead(examples)
    case .mahalanobisDiagonal: DiagonalMahalanobisHead(examples)
    case .cosine: CosineHead(directions: examples.meanRows().map(\.unit))
    case .euclidean: EuclideanHead(means: examples.meanRows())
    case .linear: try AffineHead(linear: examples)
    }
  }

  /// What the scores are multiplied by before the softmax.
  func logitScale(_ defaults: Defaults) -> Double {
    switch self {
    case .mahalanobisShared, .mahalanobis, .mahalanobisDiagonal: defaults.mahalanobisScale
    case .cosine: 30  // Cosines lie too close together for a softmax to tell them apart.
    case .euclidean, .linear: 1
    }
  }
}

/// A fitted classifier.
protocol Head: Sendable {
  /// A score for each class. The highest wins.
  func scores(_ query: Vector) -> Vector
}

/// A head that is one K × D product.
struct AffineHead: Head {
  let weights: [Vector]
  let biases: Vector

  /// Rounds to float32, as a profile does, so that saving and loading changes no answer.
  init(weights: [Vector], biases: Vector) {
    self.weights = weights.map(\.roundedToFloat)
    self.biases = biases.roundedToFloat
  }

  func scores(_ query: Vector) -> Vector { zip(weights, biases).map { $0.dot(query) + $1 } }
}
