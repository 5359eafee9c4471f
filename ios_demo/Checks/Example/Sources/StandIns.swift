import EdgeCase
import Foundation

// What the README's example takes from its app, and from the package's Apple layer. Here a file is
// raw RGB, a camera's frame is an array, and ExecuTorch takes the place of Core ML.

private let side = 32
private let stripes = (0..<side * side * 3).map { UInt8($0 % 96 * 2) }
private let home = Bundle.main.bundleURL

/// The very picture that is taught.
let pixelBuffer = stripes

var urls: [URL] {
  get throws {
    let url = home.appendingPathComponent("keys.rgb")
    try Data(stripes).write(to: url)
    return [url]
  }
}

extension ModelBundle {
  init(folder: URL) async throws { try await self.init(folder: folder, engine: ShimEngine()) }
}

extension Library {
  static func privateFolder() throws -> URL { home.appendingPathComponent("Library") }
}

extension Photo {
  init(contentsOf url: URL) {
    self.init { _ in
      try Pixels(
        bytes: Array(Data(contentsOf: url)), width: side, height: side, orientation: .right)
    }
  }

  init(_ frame: [UInt8], orientation: Orientation) throws {
    self.init(try Pixels(bytes: frame, width: side, height: side, orientation: orientation))
  }
}
