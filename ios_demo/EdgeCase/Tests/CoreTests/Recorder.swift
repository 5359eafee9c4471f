import Foundation

/// Collects values from any thread.
final class Recorder<Value: Sendable>: @unchecked Sendable {
  private let lock = NSLock()
  private var recorded: [Value] = []

  var values: [Value] { lock.withLock { recorded } }

  /// Returns how many there are now.
  @discardableResult
  func record(_ value: Value) -> Int {
    lock.withLock {
      recorded.append(value)
      return recorded.count
    }
  }
}
