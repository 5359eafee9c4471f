/// How a model adapts unless the caller says otherwise.
public struct Defaults: Sendable {
  public let head: HeadName
  public let passes: Int
  /// 1 is the published method, and 0 the frozen backbone.
  public let strength: Double

  let mahalanobisScale: Double
  let unknown: UnknownRule

  init(_ fields: Fields) throws {
    head = try fields.value("head")
    passes = try fields.value("passes") { (1...Limits.passes).contains($0) }
    strength = try fields.value("strength") { (0...1).contains($0) }
    mahalanobisScale = try fields.positive("mahalanobis_scale")
    unknown = try fields.record("unknown", UnknownRule.init)
  }
}
