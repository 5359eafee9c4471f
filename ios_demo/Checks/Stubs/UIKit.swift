@_exported import CoreGraphics

open class CALayer: NSObject {}

open class UIColor: NSObject, @unchecked Sendable {
  open class var black: UIColor { fatalError() }
}

open class UIImage: NSObject, @unchecked Sendable {
  public enum Orientation: Int, Sendable {
    case up, down, left, right, upMirrored, downMirrored, leftMirrored, rightMirrored
  }

  open var cgImage: CGImage? { nil }
  open var imageOrientation: Orientation { fatalError() }
}

@MainActor open class UIView: NSObject {
  open class var layerClass: AnyClass { fatalError() }
  open var layer: CALayer { fatalError() }
  open var backgroundColor: UIColor?
}

@MainActor open class UIApplication: NSObject {
  open class var shared: UIApplication { fatalError() }
  open var isIdleTimerDisabled = false
}

public enum UIAccessibility {
  @MainActor public static var isVoiceOverRunning: Bool { fatalError() }
}
