/// How to adapt. What is left nil is taken from the bundle's ``Defaults``.
public struct AdaptationOptions: Sendable {
  public var head: HeadName?
  /// More passes come closer to whole-batch CaSE.
  public var passes: Int?
  /// From 0, the frozen backbone, to 1, the published method.
  public var strength: Double?

  public init(head: HeadName? = nil, passes: Int? = nil, strength: Double? = nil) {
    self.head = head
    self.passes = passes
    self.strength = strength
  }
}

/// How far an adaptation has come, in runs of the context graph.
public struct AdaptationProgress: Equatable, Sendable {
  /// Called after each run, on any thread.
  public typealias Handler = @Sendable (AdaptationProgress) -> Void

  public let done: Int
  /// While photos are still arriving, this counts those that have.
  public let total: Int

  public var fraction: Double { Double(done) / Double(total) }
}

/// Options that are checked and complete.
struct AdaptationSettings {
  let head: HeadName
  let passes: Int
  let strength: Double

  init(_ options: AdaptationOptions, defaults: Defaults) throws {
    head = options.head ?? defaults.head
    passes = options.passes ?? defaults.passes
    strength = options.strength ?? defaults.strength
    guard (1...Limits.passes).contains(passes) else {
      throw EdgeCaseError.invalidInput("passes must be from 1 to \(Limits.passes), not \(passes).")
    }
    guard (0...1).contains(strength) else {
      throw EdgeCaseError.invalidInput("strength must be from 0 to 1, not \(strength).")
    }
  }
}
