/// How a model adapts unless the caller says otherwise.
public struct Defaults: Decodable, Sendable {
  private enum CodingKeys: String, CodingKey {
    case head, passes, strength, unknown
    case mahalanobisScale = "mahalanobis_scale"
  }

  public let head: HeadName
  public let passes: Int
  /// 1 is the published method, and 0 the frozen backbone.
  public let strength: Double

  let mahalanobisScale: Double
  let unknown: Unknown

  func validate() throws {
    try Flaw.unless((1...Limits.passes).contains(passes), key: "defaults.passes")
    try Flaw.unless((0...1).contains(strength), key: "defaults.strength")
    try Flaw.unless(mahalanobisScale > 0, key: "defaults.mahalanobis_scale")
    try Flaw.unless(unknown.isValid, key: "defaults.unknown")
  }
}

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
