@_exported import CoreVideo
import UIKit

public class CMSampleBuffer {}

public func CMSampleBufferGetImageBuffer(_ buffer: CMSampleBuffer) -> CVImageBuffer? { nil }

public let AVCaptureSessionErrorKey = ""

public enum AVLayerVideoGravity: Sendable { case resizeAspectFill }
public enum AVMediaType: Sendable { case video }

open class AVCaptureConnection: NSObject {}
open class AVCaptureInput: NSObject {}
open class AVCaptureOutput: NSObject {}

open class AVCaptureDevice: NSObject {
  public enum DeviceType: Sendable { case builtInWideAngleCamera }
  public enum Position: Sendable { case back }

  open class func requestAccess(for type: AVMediaType) async -> Bool { fatalError() }
  open class func `default`(_ device: DeviceType, for type: AVMediaType?, position: Position)
    -> AVCaptureDevice?
  { nil }
}

open class AVCaptureDeviceInput: AVCaptureInput {
  public init(device: AVCaptureDevice) throws {}
}

public protocol AVCaptureVideoDataOutputSampleBufferDelegate: NSObjectProtocol {
  func captureOutput(
    _ output: AVCaptureOutput, didOutput sampleBuffer: CMSampleBuffer,
    from connection: AVCaptureConnection)
}

open class AVCaptureVideoDataOutput: AVCaptureOutput {
  open func setSampleBufferDelegate(
    _ delegate: (any AVCaptureVideoDataOutputSampleBufferDelegate)?, queue: DispatchQueue?
  ) {}
}

open class AVCaptureSession: NSObject {
  public enum Preset: Sendable { case vga640x480 }

  public class var interruptionEndedNotification: Notification.Name { fatalError() }
  public class var runtimeErrorNotification: Notification.Name { fatalError() }
  public class var wasInterruptedNotification: Notification.Name { fatalError() }

  open var inputs: [AVCaptureInput] { [] }
  open var isInterrupted: Bool { fatalError() }
  open var sessionPreset = Preset.vga640x480

  open func beginConfiguration() {}
  open func commitConfiguration() {}
  open func canAddInput(_ input: AVCaptureInput) -> Bool { fatalError() }
  open func canAddOutput(_ output: AVCaptureOutput) -> Bool { fatalError() }
  open func addInput(_ input: AVCaptureInput) {}
  open func addOutput(_ output: AVCaptureOutput) {}
  open func startRunning() {}
  open func stopRunning() {}
}

open class AVCaptureVideoPreviewLayer: CALayer {
  open var session: AVCaptureSession?
  open var videoGravity = AVLayerVideoGravity.resizeAspectFill
}

public struct AVAsyncProperty<Value> {}

extension AVAsyncProperty where Value == CGAffineTransform {
  public static var preferredTransform: Self { Self() }
}

open class AVAssetTrack: NSObject {
  public func load<Value>(_ property: AVAsyncProperty<Value>) async throws -> Value { fatalError() }
}

open class AVAsset: NSObject {
  open func loadTracks(withMediaType type: AVMediaType) async throws -> [AVAssetTrack] { [] }
}

open class AVURLAsset: AVAsset {
  public init(url: URL) {}
}

open class AVAssetReaderTrackOutput: NSObject {
  public init(track: AVAssetTrack, outputSettings: [String: Any]?) {}

  open func copyNextSampleBuffer() -> CMSampleBuffer? { nil }
}

open class AVAssetReader: NSObject {
  open var error: (any Error)? { nil }

  public init(asset: AVAsset) throws {}

  open func add(_ output: AVAssetReaderTrackOutput) {}
  open func startReading() -> Bool { fatalError() }
  open func cancelReading() {}
}

public enum AVSpeechBoundary: Sendable { case immediate }

open class AVSpeechUtterance: NSObject {
  public init(string: String) {}
}

open class AVSpeechSynthesizer: NSObject {
  open func speak(_ utterance: AVSpeechUtterance) {}
  @discardableResult open func stopSpeaking(at boundary: AVSpeechBoundary) -> Bool { fatalError() }
}
