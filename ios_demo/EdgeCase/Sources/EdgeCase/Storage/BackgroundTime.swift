import Foundation

/// The time that iOS lets an app go on running after its user has left it.
enum BackgroundTime {
  /// Asks for time, and returns the call that gives it back.
  ///
  /// If the time runs out or is refused, `expire` is called on another thread, and the process may
  /// be suspended once that returns.
  typealias Request = @Sendable (_ expire: @escaping @Sendable () -> Void) -> @Sendable () -> Void

  /// The system's, unless a test stands in for it.
  @TaskLocal static var request: Request = fromSystem

  @Sendable private static func fromSystem(expire: @escaping @Sendable () -> Void) -> @Sendable ()
    -> Void
  {
    #if canImport(UIKit)
    // Unlike UIApplication's call, this one works in an app extension too. The time lasts for as
    // long as the block's first call does.
    let done = DispatchSemaphore(value: 0)
    ProcessInfo.processInfo.performExpiringActivity(withReason: "Edit a library") { isExpired in
      guard isExpired else { return done.wait() }
      expire()
      done.signal()
    }
    return { done.signal() }
    #else
    return {}
    #endif
  }
}
