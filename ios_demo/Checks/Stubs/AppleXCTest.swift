// What XCTest has only on Apple's platforms.
import XCTest

public class XCTAttachment {
  public enum Lifetime { case keepAlways, deleteOnSuccess }

  public var name: String?
  public var lifetime = Lifetime.deleteOnSuccess

  public init(data: Data, uniformTypeIdentifier: String) {}
}

extension XCTestCase {
  public func add(_ attachment: XCTAttachment) {}
}
