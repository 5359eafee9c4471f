// The iOS 18 SDK does not yet say which of AVFoundation's classes are Sendable.
@preconcurrency import AVFoundation
import EdgeCase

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

  let session = AVCaptureSession()

  private let queue = DispatchQueue(label: "camera")
  private var waiting: [AsyncThrowingStream<Photo, any Error>.Continuation] = []

  func start() async throws {
    guard await AVCaptureDevice.requestAccess(for: .video) else { throw Failure.denied }
    try await withCheckedThrowingContinuation { (started: CheckedContinuation<Void, any Error>) in
      queue.async {
        started.resume(
          with: Result {
            if self.session.inputs.isEmpty { try self.configure() }
            self.session.startRunning()
          })
      }
    }
  }

  func stop() {
    queue.async { self.session.stopRunning() }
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

  private func configure() throws {
    guard
      let device = AVCaptureDevice.default(.builtInWideAngleCamera, for: .video, position: .back)
    else { throw Failure.missing }
    let input = try AVCaptureDeviceInput(device: device)
    let output = AVCaptureVideoDataOutput()
    output.setSampleBufferDelegate(self, queue: queue)
    guard session.canAddInput(input), session.canAddOutput(output) else { throw Failure.missing }
    session.beginConfiguration()
    session.sessionPreset = .vga640x480  // Twice what a 224-pixel model needs.
    session.addInput(input)
    session.addOutput(output)
    session.commitConfiguration()
  }
}
