/// How a model adapts unless the caller says otherwise.
public struct Defaults: Decodable, Sendable {
  private enum CodingKeys: String, CodingKey {
    case head, passes, strength, unknown
    case mahalanobisScale = "mahalanobis_scale"
  }

  public let head: HeadName
  /// What export's checks adapt with. 1 marks an adapter that ignores the context.
  public let passes: Int
  /// 1 is the published method, and 0 the frozen backbone.
  public let strength: Double

  let mahalanobisScale: Double
  let unknown: UnknownSettings

  func validate() throws {
    try Flaw.unless((1...Limits.passes).contains(passes), key: "defaults.passes")
    try Flaw.unless((0...1).contains(strength), key: "defaults.strength")
    try Flaw.unless(mahalanobisScale > 0, key: "defaults.mahalanobis_scale")
    try Flaw.unless(
      unknown.priorSpread > 0 && unknown.priorSpread < 1, key: "defaults.unknown.prior_spread")
  }
}

/// What a ``Boundary`` takes from the model.
struct UnknownSettings: Decodable {
  private enum CodingKeys: String, CodingKey { case priorSpread = "prior_spread" }

  /// The cosine distance between two photos of one class, where there is no other class.
  let priorSpread: Double
}

/// How to adapt. A `head` or `strength` that is left nil is that of the bundle's ``Defaults``.
public struct AdaptationOptions: Sendable {
  public var head: HeadName?
  /// By default the gammas come from a sample of the photos. With this they come from that many
  /// passes over all, which converge on whole-batch CaSE.
  public var passes: Int?
  /// From 0, the frozen backbone, to 1, the published method.
  public var strength: Double?
  /// Whether the profile can also find the things in a frame. It takes about four times as long.
  public var find: Bool

  public init(
    head: HeadName? = nil, passes: Int? = nil, strength: Double? = nil, find: Bool = false
  ) {
    self.find = find
    self.head = head
    self.passes = passes
    self.strength = strength
  }
}

/// Options that are checked and complete.
struct AdaptationSettings {
  let head: HeadName
  /// Nil for a sample.
  let passes: Int?
  let strength: Double
  let find: Bool

  /// Always on a sample, which is what an edit can build on.
  init(forLibraryOn manifest: Manifest) {
    (head, strength) = (manifest.defaults.head, manifest.defaults.strength)
    (passes, find) = (nil, manifest.canFind)
  }

  init(_ options: AdaptationOptions, manifest: Manifest) throws {
    let defaults = manifest.defaults
    find = options.find
    if find { try manifest.cellSizesForFinding() }
    head = options.head ?? defaults.head
    passes = options.passes ?? (defaults.passes == 1 ? 1 : nil)
    strength = options.strength ?? defaults.strength
    if let passes, !(1...Limits.passes).contains(passes) {
      throw EdgeCaseError.invalidInput("passes must be from 1 to \(Limits.passes), not \(passes).")
    }
    guard (0...1).contains(strength) else {
      throw EdgeCaseError.invalidInput("strength must be from 0 to 1, not \(strength).")
    }
  }
}
