/// How far an adaptation has come, in steps: a run of a graph, a photo that has arrived, or an
/// object that has been learned at other angles.
///
/// A library's edit passes over the steps whose results it has kept.
public struct AdaptationProgress: Equatable, Sendable {
  /// Called after each step, on any thread.
  public typealias Handler = @Sendable (AdaptationProgress) -> Void

  public let done: Int
  /// While photos are still arriving, this is an estimate for those that have.
  public let total: Int

  public var fraction: Double { Double(done) / Double(total) }
}
