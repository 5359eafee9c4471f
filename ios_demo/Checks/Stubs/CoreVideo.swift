@_exported import CoreGraphics

public class CVBuffer {}
public typealias CVImageBuffer = CVBuffer
public typealias CVPixelBuffer = CVBuffer
public typealias CVReturn = Int32

public enum CVAttachmentMode { case shouldPropagate }

public struct CVPixelBufferLockFlags: OptionSet {
  public let rawValue: UInt64

  public init(rawValue: UInt64) { fatalError() }
}

public let kCVImageBufferCGColorSpaceKey: CFString = ""
public let kCVPixelFormatType_32BGRA: OSType = 0

public func CVBufferSetAttachment(
  _ buffer: CVBuffer, _ key: CFString, _ value: AnyObject, _ mode: CVAttachmentMode
) {}
@discardableResult
public func CVPixelBufferCreate(
  _ allocator: CFAllocator?, _ width: Int, _ height: Int, _ format: OSType,
  _ attributes: CFDictionary?, _ result: UnsafeMutablePointer<CVPixelBuffer?>
) -> CVReturn { fatalError() }
public func CVPixelBufferGetBaseAddress(_ buffer: CVPixelBuffer) -> UnsafeMutableRawPointer? { nil }
public func CVPixelBufferGetBytesPerRow(_ buffer: CVPixelBuffer) -> Int { fatalError() }
@discardableResult
public func CVPixelBufferLockBaseAddress(_ buffer: CVPixelBuffer, _ flags: CVPixelBufferLockFlags)
  -> CVReturn
{ fatalError() }
@discardableResult
public func CVPixelBufferUnlockBaseAddress(_ buffer: CVPixelBuffer, _ flags: CVPixelBufferLockFlags)
  -> CVReturn
{ fatalError() }

public let kCVPixelBufferPixelFormatTypeKey = ""
