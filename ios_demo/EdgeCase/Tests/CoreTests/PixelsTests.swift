import XCTest

@testable import EdgeCase

final class PixelsTests: XCTestCase {
  func testLayoutAndPaddingChangeNothing() async throws {
    try await forSeeds(150) { random, note in
      let (width, height, side) = (random.int(1...40), random.int(1...40), random.int(1...48))
      let (layout, orientation) = (
        random.pick(Pixels.Layout.allCases), random.pick(Orientation.allCases)
      )
      let rgb = random.bytes(width * height * 3)
      let stride = width * layout.bytesPerPixel + random.int(0...9)
      var bytes = random.bytes((height - 1) * stride + width * layout.bytesPerPixel)
      for pixel in 0..<width * height {
        let start = pixel / width * stride + pixel % width * layout.bytesPerPixel
        for (offset, letter) in "\(layout)".enumerated() {
          if let channel = Array("rgb").firstIndex(of: letter) {
            bytes[start + offset] = rgb[3 * pixel + channel]
          } else if letter == "a" {
            bytes[start + offset] = 255
          }
        }
      }
      let plain = try Pixels(bytes: rgb, width: width, height: height, orientation: orientation)
      let padded = try Pixels(
        bytes: bytes, width: width, height: height, bytesPerRow: stride, layout: layout,
        orientation: orientation)
      XCTAssertEqual(
        try Photo(padded).square(side: side), try Photo(plain).square(side: side), note)
    }
  }

  func testResizingKeepsAFlatColour() async throws {
    try await forSeeds(100) { random, note in
      let (from, to) = (random.int(1...200), random.int(1...64))
      let value = random.pick([0, 1, 127, 254, 255] as [UInt8])
      let pixels = try Pixels(
        bytes: Array(repeating: value, count: from * from * 3), width: from, height: from)
      XCTAssertEqual(
        try Photo(pixels).square(side: to).rgb, Array(repeating: value, count: to * to * 3), note)
    }
  }

  func testTransparencyLiesOnWhite() throws {
    for (alpha, expected) in [(0, [255, 255, 255]), (128, [127, 177, 227])] as [(UInt8, [UInt8])] {
      let pixels = try Pixels(bytes: [0, 100, 200, alpha], width: 1, height: 1, layout: .rgba)
      XCTAssertEqual(try Photo(pixels).square(side: 1).rgb, expected)
    }
  }

  func testBadBuffersAreRefused() async {
    let bytes = [UInt8](repeating: 0, count: 12)
    for (width, height, stride) in [
      (0, 1, 3), (1, -1, 3), (2, 3, 6), (2, 2, 5), (2, 2, 7), (2, 2, .max),
    ] {
      await assertThrows("InvalidInput") {
        try Pixels(bytes: bytes, width: width, height: height, bytesPerRow: stride)
      }
    }
    await assertThrows("LimitExceeded") { try Pixels(bytes: bytes, width: .max, height: .max) }
    await assertThrows("InvalidInput", saying: "Cannot decode") {
      try Photo { _ in throw CocoaError(.fileReadCorruptFile) }.square(side: 32)
    }
  }

  func testAReducedFileKeepsEnoughPixels() async throws {
    XCTAssertEqual(Decoding.longSide(width: 4032, height: 3024, keeping: 336), 504)
    try await forSeeds(300) { random, note in
      let (width, height, wanted) = (
        random.int(1...5000), random.int(1...5000), random.int(48...1536)
      )
      let (short, long) = (min(width, height), max(width, height))
      let reduced = Decoding.longSide(width: width, height: height, keeping: wanted)
      XCTAssertLessThanOrEqual(reduced, long, note)
      XCTAssertGreaterThanOrEqual(short * reduced / long, min(short, wanted), note)
    }
  }
}
