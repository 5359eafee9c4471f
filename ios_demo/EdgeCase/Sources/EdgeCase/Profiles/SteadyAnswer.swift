/// Turns the predictions for a camera's frames into an answer that does not flicker, and so can be
/// read aloud. A ``Tracker`` does the same for what is found.
public struct SteadyAnswer: Sendable {
  /// The current answer, or nil for "unknown".
  public private(set) var label: String?

  private let frames: Int
  private var candidate: String?
  private var streak = 0

  /// - Parameter frames: How many predictions in a row must agree before the answer changes.
  public init(frames: Int = 3) { self.frames = frames }

  /// Takes the next frame's prediction, and returns whether the answer changed.
  @discardableResult
  public mutating func update(with prediction: Prediction) -> Bool {
    streak = prediction.knownLabel == candidate ? streak + 1 : 1
    candidate = prediction.knownLabel
    guard streak >= frames, candidate != label else { return false }
    label = candidate
    return true
  }
}
