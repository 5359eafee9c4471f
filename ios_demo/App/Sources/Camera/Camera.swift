// The iOS 18 SDK does not yet say which of AVFoundation's classes are Sendable.
@preconcurrency import AVFoundation
import EdgeCase
import Foundation

/// The back camera. A frame is converted only when something is waiting for one.
///
/// It is Sendable because all that changes is confined to `queue`.
final class Camera: NSObject, AVCaptureVideoDataOutputSampleBufferDelegate, @unchecked Sendable {
  enum Failure: LocalizedError {
    case denied, missing

    var errorDescription: String? {
      switch self {
      case .denied: "The camera is off for this app. Allow it in Settings to recognise objects."
      case .missing: "This device has no back camera. You can still teach from your photos."
      }
    }
  }

  /// The width of an upright frame over its height.
  static let aspectRatio: CGFloat = 480 / 640

  let session = AVCaptureSession()

  private let queue = DispatchQueue(label: "camera")
  private var waiting: [AsyncThrowingStream<Photo, any Error>.Continuation] = []
  /// The latest run's. An earlier run may end after this one has begun.
  private var listener: (id: UUID, sink: AsyncStream<CameraModel.State>.Continuation)?
  private var observers: [any NSObjectProtocol] = []

  deinit { for observer in observers { NotificationCenter.default.removeObserver(observer) } }

  /// Runs the camera, and gives its states. It stops when it fails or its listener is cancelled.
  func start() async throws -> AsyncStream<CameraModel.State> {
    guard await AVCaptureDevice.requestAccess(for: .video) else { throw Failure.denied }
    try Task.checkCancellation()
    return try await withCheckedThrowingContinuation { started in
      queue.async { started.resume(with: Result { try self.run() }) }
    }
  }

  /// The next frame, or nil if the task is cancelled first.
  func nextFrame() async throws -> Photo? {
    let (frames, sink) = AsyncThrowingStream.makeStream(of: Photo.self)
    queue.async { self.waiting.append(sink) }
    for try await frame in frames { return frame }
    return nil
  }

  func captureOutput(
    _ output: AVCaptureOutput, didOutput sampleBuffer: CMSampleBuffer,
    from connection: AVCaptureConnection
  ) {
    guard !waiting.isEmpty, let buffer = CMSampleBufferGetImageBuffer(sampleBuffer) else { return }
    // The app is always in portrait, and the sensor lies in landscape.
    let frame = Result { try Photo(buffer, orientation: .right) }
    for sink in waiting { sink.yield(with: frame) }
    waiting = []
  }

  private func run() throws -> AsyncStream<CameraModel.State> {
    if session.inputs.isEmpty { try configure() }
    let (id, (states, sink)) = (UUID(), AsyncStream.makeStream(of: CameraModel.State.self))
    listener = (id, sink)
    sink.onTermination = { [weak self] _ in
      guard let self else { return }
      queue.async { if self.listener?.id == id { self.session.stopRunning() } }
    }
    session.startRunning()
    sink.yield(session.isInterrupted ? .interrupted : .running)
    return states
  }

  private func observe(
    _ name: Notification.Name, as state: @escaping @Sendable (Notification) -> CameraModel.State
  ) {
    let observer = NotificationCenter.default.addObserver(
      forName: name, object: session, queue: nil
    ) { [weak self] notification in
      guard let self else { return }
      let state = state(notification)
      queue.async {
        self.listener?.sink.yield(state)
        if case .failed = state { self.listener?.sink.finish() }
      }
    }
    observers.append(observer)
  }

  private func configure() throws {
    guard
      let device = AVCaptureDevice.default(.builtInWideAngleCamera, for: .video, position: .back)
    else { throw Failure.missing }
    let input = try AVCaptureDeviceInput(device: device)
    let output = AVCaptureVideoDataOutput()
    output.setSampleBufferDelegate(self, queue: queue)
    guard session.canAddInput(input), session.canAddOutput(output) else { throw Failure.missing }
    session.beginConfiguration()
    session.sessionPreset = .vga640x480  // All that a library keeps of a frame.
    session.addInput(input)
    session.addOutput(output)
    session.commitConfiguration()

    observe(AVCaptureSession.wasInterruptedNotification) { _ in .interrupted }
    observe(AVCaptureSession.interruptionEndedNotification) { _ in .running }
    observe(AVCaptureSession.runtimeErrorNotification) {
      let error = $0.userInfo?[AVCaptureSessionErrorKey] as? any Error
      return .failed(error?.localizedDescription ?? "The camera stopped.")
    }
  }
}
