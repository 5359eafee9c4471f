/// The sizes past which input is refused. All are well above real use, and the same as Python's.
public enum Limits {
  public static let pixels = 250_000_000
  public static let photos = 10_000
  public static let classes = 1_000
  public static let labelBytes = 1_000
  public static let passes = 100
  public static let manifestBytes = 1 << 20
  public static let indexBytes = 16 << 20
  public static let profileBytes = 256 << 20
  public static let imageSizes = 32...1024

  static func enforce(_ subject: String, has count: Int, _ unit: String, limit: Int) throws {
    guard count <= limit else {
      throw EdgeCaseError.limitExceeded(
        "\(subject) has \(count) \(unit), over the limit of \(limit).")
    }
  }
}
