#if canImport(ImageIO)
import CoreGraphics
import CoreVideo
import ImageIO
import XCTest

@testable import EdgeCase

/// Apple's decoders against the portable preprocessing, which Linux checks against Python.
final class PhotoTests: XCTestCase {
  func testALibrarysJPEGKeepsItsFrame() throws {
    let row = (0..<48).flatMap { [UInt8](repeating: UInt8(4 * $0), count: 3) }
    let ramp = (0..<32).flatMap { _ in row }
    let codec = try XCTUnwrap(Library.systemCodec)
    let jpeg = try codec.encode(Pixels(bytes: ramp, width: 48, height: 32), quality: 90)
    let kept = try Frame(codec.decode(jpeg, shortSide: 32)).reduced()
    XCTAssertEqual([kept.width, kept.height], [48, 32])
    let errors: [Int] = zip(kept.bytes, ramp).map { Int(max($0, $1) - min($0, $1)) }
    XCTAssertLessThan(errors.reduce(0, max), 8)
  }

  func testAFilesOrientationIsApplied() throws {
    let levels = (0..<24).map { UInt8($0 * 10) }
    let rgba = levels.flatMap { (level: UInt8) -> [UInt8] in [level, 250 - level, 7, 255] }
    for orientation in Orientation.allCases {
      let data = NSMutableData()
      let file = try XCTUnwrap(
        CGImageDestinationCreateWithData(data, "public.tiff" as CFString, 1, nil))
      let properties = [kCGImagePropertyOrientation: orientation.rawValue] as CFDictionary
      CGImageDestinationAddImage(file, try image(rgba, width: 6), properties)
      XCTAssertTrue(CGImageDestinationFinalize(file))

      let stored = try Pixels(
        bytes: rgba, width: 6, height: 4, layout: .rgba, orientation: orientation)
      assertClose(
        try Photo(data: data as Data).square(side: 4).rgb, try Photo(stored).square(side: 4).rgb)
    }
  }

  func testColoursBecomeSRGBOnWhite() throws {
    let wide = try image([200, 100, 50, 255], width: 1, space: CGColorSpace.displayP3)
    assertClose(try Photo(wide).square(side: 1).rgb, [215, 93, 31])
    assertClose(
      try Photo(image([0, 100, 200, 128], width: 1)).square(side: 1).rgb, [127, 177, 227])
  }

  func testAFramesChannelOrderAndPaddingAreUndone() throws {
    var created: CVPixelBuffer?
    CVPixelBufferCreate(nil, 3, 3, kCVPixelFormatType_32BGRA, nil, &created)
    let frame = try XCTUnwrap(created)
    let sRGB = try XCTUnwrap(CGColorSpace(name: CGColorSpace.sRGB))
    CVBufferSetAttachment(frame, kCVImageBufferCGColorSpaceKey, sRGB, .shouldPropagate)
    CVPixelBufferLockBaseAddress(frame, [])
    let (base, stride) = (
      try XCTUnwrap(CVPixelBufferGetBaseAddress(frame)), CVPixelBufferGetBytesPerRow(frame)
    )
    for pixel in 0..<9 {
      let bgra: [UInt8] = [UInt8(pixel * 20), 100, 200, 255]
      let offset = pixel / 3 * stride + pixel % 3 * 4
      base.advanced(by: offset).copyMemory(from: bgra, byteCount: 4)
    }
    CVPixelBufferUnlockBaseAddress(frame, [])
    let expected = [6, 3, 0, 7, 4, 1, 8, 5, 2].flatMap { [200, 100, UInt8($0 * 20)] as [UInt8] }
    assertClose(try Photo(frame, orientation: .right).square(side: 3).rgb, expected)
  }

  func testDataThatIsNoImageIsRefused() {
    XCTAssertThrowsError(try Photo(data: Data("text".utf8)).square(side: 32)) {
      XCTAssertEqual(
        $0 as? EdgeCaseError, .invalidInput("The data is not an image, or is damaged."))
    }
  }

  private func image(_ rgba: [UInt8], width: Int, space: CFString = CGColorSpace.sRGB) throws
    -> CGImage
  {
    let space = try XCTUnwrap(CGColorSpace(name: space))
    let provider = try XCTUnwrap(CGDataProvider(data: Data(rgba) as CFData))
    return try XCTUnwrap(
      CGImage(
        width: width, height: rgba.count / 4 / width, bitsPerComponent: 8, bitsPerPixel: 32,
        bytesPerRow: width * 4, space: space,
        bitmapInfo: CGBitmapInfo(rawValue: CGImageAlphaInfo.last.rawValue),
        provider: provider, decode: nil, shouldInterpolate: false, intent: .defaultIntent))
  }

  private func assertClose(_ found: [UInt8], _ expected: [UInt8], line: UInt = #line) {
    XCTAssertEqual(found.count, expected.count, line: line)
    for (one, other) in zip(found, expected) {
      XCTAssertEqual(Int(one), Int(other), accuracy: 2, line: line)
    }
  }
}
#endif
