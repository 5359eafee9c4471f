#if canImport(VideoToolbox)
import CoreGraphics
import CoreVideo
import VideoToolbox

extension Photo {
  /// An image in any colour space. It is drawn at full size each time that it is needed, so prefer
  /// ``init(contentsOf:)`` or ``init(data:)`` for a large photo that you have not decoded yet.
  public init(_ image: CGImage, orientation: Orientation = .up) {
    self.init(decode: { _ in try Pixels(image, orientation: orientation) })
  }

  /// A camera frame, in BGRA or YCbCr. It is copied at once, so the camera gets its buffer back.
  ///
  /// - Parameter orientation: It has no default, because frames are seldom upright.
  public init(_ frame: CVPixelBuffer, orientation: Orientation) throws {
    var image: CGImage?
    let status = VTCreateCGImageFromCVPixelBuffer(frame, options: nil, imageOut: &image)
    guard let image else {
      throw EdgeCaseError.invalidInput("The pixel buffer cannot be converted (status \(status)).")
    }
    self.init(try Pixels(image, orientation: orientation))
  }
}
#endif

#if canImport(UIKit)
import UIKit

extension Photo {
  /// An image with its own orientation, which its `cgImage` alone would lose.
  public init(_ image: UIImage) throws {
    let orientations: [UIImage.Orientation: Orientation] = [
      .up: .up, .upMirrored: .upMirrored, .down: .down, .downMirrored: .downMirrored,
      .left: .left, .leftMirrored: .leftMirrored, .right: .right, .rightMirrored: .rightMirrored,
    ]
    guard let bitmap = image.cgImage, let orientation = orientations[image.imageOrientation] else {
      throw EdgeCaseError.invalidInput("The UIImage has no bitmap. Render it to a CGImage first.")
    }
    self.init(bitmap, orientation: orientation)
  }
}
#endif
