import EdgeCase

/// Leads the camera to one thing, by words and by pulses that quicken as it nears the middle.
struct Guide {
  enum Direction: String {
    case lost = "Not in view. Turn slowly."
    case left = "Left"
    case right = "Right"
    case up = "Up"
    case down = "Down"
    case ahead = "Straight ahead"
    case near = "Right in front of you"
  }

  struct Cue: Equatable {
    /// What to say now, if anything.
    var direction: Direction?
    var pulse = false
  }

  /// A thing is in the middle within this share of the frame.
  private static let middle = 0.15
  /// It is near once its box takes this share of the frame's width or height.
  private static let nearSide = 0.6
  /// Long enough to say a direction.
  static let pause = Duration.seconds(1.5)
  static let reminder = Duration.seconds(5)
  // Between two pulses, for a thing in the middle and at the edge.
  private static let quickest = 0.15
  private static let slowest = 1.0

  private var said: (direction: Direction, at: Duration)?
  private var pulsed: Duration?

  /// Takes the thing's box in the next frame, or nil if it is not in view.
  mutating func update(_ box: Box?, at now: Duration) -> Cue {
    var cue = Cue()
    let direction = box.map(Self.direction) ?? .lost
    if said.map({ now - $0.at >= ($0.direction == direction ? Self.reminder : Self.pause) }) ?? true
    {
      (said, cue.direction) = ((direction, now), direction)
    }
    if let box, pulsed.map({ now - $0 >= Self.interval(box) }) ?? true {
      (pulsed, cue.pulse) = (now, true)
    }
    return cue
  }

  private static func direction(to box: Box) -> Direction {
    let (x, y) = offset(box)
    if max(abs(x), abs(y)) <= middle {
      return max(box.width, box.height) < nearSide ? .ahead : .near
    }
    if abs(x) >= abs(y) { return x < 0 ? .left : .right }
    return y < 0 ? .up : .down
  }

  private static func interval(_ box: Box) -> Duration {
    let (x, y) = offset(box)
    return .seconds(quickest + (slowest - quickest) * 2 * max(abs(x), abs(y)))
  }

  /// From the middle of the frame to that of the box.
  private static func offset(_ box: Box) -> (x: Double, y: Double) {
    ((box.x0 + box.x1 - 1) / 2, (box.y0 + box.y1 - 1) / 2)
  }
}
