import Foundation

/// A refusal. Its message names the cause and, where there is one, the remedy.
///
/// The only other error that this package throws is `CancellationError`.
public enum EdgeCaseError: Error, Equatable {
  /// A photo, label, folder or option that cannot be used.
  case invalidInput(String)
  /// Input past one of the ``Limits``.
  case limitExceeded(String)
  /// A bundle, profile or library that is not as it was written.
  case damagedFile(String)
  /// A file from a later release.
  case unsupportedVersion(String)
  /// A profile that was made by another model.
  case modelMismatch(String)
  /// An engine that the bundle does not hold or that this device cannot run.
  case engineUnavailable(String)
  /// An engine that failed to load or run a graph, or gave an output that cannot be used.
  case engineFailure(String)
  /// The operating system refused a read or a write.
  case storageError(String)
  /// A call on a bundle after ``ModelBundle/close()``.
  case closed
}

extension EdgeCaseError: LocalizedError, CustomStringConvertible {
  public var description: String {
    switch self {
    case .invalidInput(let message), .limitExceeded(let message), .damagedFile(let message),
      .unsupportedVersion(let message), .modelMismatch(let message),
      .engineUnavailable(let message), .engineFailure(let message), .storageError(let message):
      message
    case .closed:
      "The bundle is closed. Load it again to use it."
    }
  }

  public var errorDescription: String? { description }
}

extension EdgeCaseError {
  /// `error` if callers already expect its type, and otherwise a refusal of the given kind.
  static func wrapping(
    _ error: any Error, as kind: (String) -> EdgeCaseError, _ context: String
  ) -> any Error {
    if error is EdgeCaseError || error is CancellationError { return error }
    return kind("\(context): \(error.localizedDescription)")
  }
}
