@_exported import AppleFoundation

public enum CGColorRenderingIntent { case defaultIntent }
public enum CGImageAlphaInfo: UInt32 { case none, last, noneSkipLast }

public struct CGAffineTransform: Sendable {
  public let a: CGFloat
  public let b: CGFloat
  public let c: CGFloat
  public let d: CGFloat
}

public struct CGBitmapInfo {
  public init(rawValue: UInt32) {}
}

public class CGColorSpace: @unchecked Sendable {
  public static let displayP3: CFString = ""
  public static let sRGB: CFString = ""

  public init?(name: CFString) {}
}

public class CGDataProvider {
  public init?(data: CFData) {}
}

public class CGImage: @unchecked Sendable {
  public let width = 0
  public let height = 0

  public init?(
    width: Int, height: Int, bitsPerComponent: Int, bitsPerPixel: Int, bytesPerRow: Int,
    space: CGColorSpace, bitmapInfo: CGBitmapInfo, provider: CGDataProvider,
    decode: UnsafePointer<CGFloat>?, shouldInterpolate: Bool, intent: CGColorRenderingIntent
  ) {}
}

public class CGContext {
  public init?(
    data: UnsafeMutableRawPointer?, width: Int, height: Int, bitsPerComponent: Int,
    bytesPerRow: Int, space: CGColorSpace, bitmapInfo: UInt32
  ) {}

  public func draw(_ image: CGImage, in rect: CGRect, byTiling: Bool = false) {}
}
