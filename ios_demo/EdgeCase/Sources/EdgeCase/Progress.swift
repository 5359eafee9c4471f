/// How far an adaptation has come, in runs of the context graph.
public struct AdaptationProgress: Equatable, Sendable {
  /// Called after each run, on any thread.
  public typealias Handler = @Sendable (AdaptationProgress) -> Void

  public let done: Int
  /// While photos are still arriving, this counts those that have.
  public let total: Int

  public var fraction: Double { Double(done) / Double(total) }
}
