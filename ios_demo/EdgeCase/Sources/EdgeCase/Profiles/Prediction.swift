/// What a photo shows.
public struct Prediction: Equatable, Sendable {
  /// The nearest class, known or not. Only an empty library has none.
  public let label: String?
  /// To that class, in units of its radius: 1 or less is known.
  public let distance: Double
  /// Each label's probability, given that the photo shows one of them.
  public let scores: [String: Double]

  /// False if the photo is too far from that class, shows nothing, or is of an ignored thing.
  public var known: Bool { distance <= 1 }
  /// What to tell the user: the label, or nil for "unknown".
  public var knownLabel: String? { known ? label : nil }

  public init(label: String?, distance: Double, scores: [String: Double]) {
    self.label = label
    self.distance = distance
    self.scores = scores
  }
}
