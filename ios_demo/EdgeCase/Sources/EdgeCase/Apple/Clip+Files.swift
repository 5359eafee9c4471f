#if canImport(AVFoundation)
// The iOS 18 SDK does not yet say which of AVFoundation's classes are Sendable.
@preconcurrency import AVFoundation
import Foundation
import ImageIO

extension Clip {
  /// The frames of a video file, turned and mirrored as a player shows them.
  public init(video url: URL) async throws {
    _ = try Disk.size(of: url)  // This says why a file cannot be opened.
    self.init()
    do {
      let asset = AVURLAsset(url: URL(fileURLWithPath: url.path))
      guard let track = try await asset.loadTracks(withMediaType: .video).first else {
        throw EdgeCaseError.invalidInput("\(url.path) has no pictures in it.")
      }
      let turn = try await track.load(.preferredTransform)
      let orientation = Orientation(
        a: Double(turn.a), b: Double(turn.b), c: Double(turn.c), d: Double(turn.d))
      try offer(track, of: AVAssetReader(asset: asset), orientation: orientation)
    } catch {
      throw EdgeCaseError.wrapping(
        error, as: EdgeCaseError.invalidInput, "\(url.path) cannot be read as a video")
    }
  }

  /// The frames of an animated image, such as a GIF.
  public init(animation data: Data) throws {
    self.init()
    let unreadable = EdgeCaseError.invalidInput("The data is not an animation, or is damaged.")
    guard let source = CGImageSourceCreateWithData(data as CFData, nil),
      CGImageSourceGetCount(source) > 0
    else { throw unreadable }
    for index in 0..<CGImageSourceGetCount(source) {
      try autoreleasepool {
        guard let image = CGImageSourceCreateImageAtIndex(source, index, nil) else {
          throw unreadable
        }
        try offer(Photo(image))
      }
    }
  }

  private mutating func offer(
    _ track: AVAssetTrack, of reader: AVAssetReader, orientation: Orientation
  ) throws {
    let settings = [kCVPixelBufferPixelFormatTypeKey as String: kCVPixelFormatType_32BGRA]
    let output = AVAssetReaderTrackOutput(track: track, outputSettings: settings)
    reader.add(output)
    defer { reader.cancelReading() }
    var hasMore = reader.startReading()
    while hasMore {
      hasMore = try autoreleasepool {
        guard let sample = output.copyNextSampleBuffer() else { return false }
        if let buffer = CMSampleBufferGetImageBuffer(sample) {
          try offer(Photo(buffer, orientation: orientation))
        }
        return true
      }
    }
    if let error = reader.error { throw error }
  }
}
#endif
