/// Pillow's antialiased `BILINEAR` along one axis, to the bit.
///
/// Core Graphics and vImage filter differently, so the model would see other pixels on a phone than
/// it did in training and evaluation.
struct Resize {
  /// The input pixels that make one output pixel.
  private struct Window {
    let start: Int
    let weights: [Int32]
  }

  private static let fractionBits: Int32 = 22
  private static let half: Int32 = 1 << (fractionBits - 1)

  private let windows: [Window]

  init(from inputs: Int, to outputs: Int) {
    let scale = Double(inputs) / Double(outputs)
    let support = max(scale, 1)
    let slope = 1 / support
    let one = Double(1 << Self.fractionBits)
    windows = (0..<outputs).map { output in
      let centre = (Double(output) + 0.5) * scale
      let start = max(Int(centre - support + 0.5), 0)
      let end = min(Int(centre + support + 0.5), inputs)
      let weights = (start..<end).map { input -> Double in
        let offset = Double(input) - centre + 0.5
        return max(0, 1 - abs(offset * slope))
      }
      let total = weights.reduce(0, +)
      return Window(start: start, weights: weights.map { Int32($0 / total * one + 0.5) })
    }
  }

  /// Resizes one row of RGB pixels.
  func appendResized(row: [UInt8], to output: inout [UInt8]) {
    for window in windows {
      var (red, green, blue) = (Self.half, Self.half, Self.half)
      var pixel = window.start * 3
      for weight in window.weights {
        red &+= weight &* Int32(row[pixel])
        green &+= weight &* Int32(row[pixel + 1])
        blue &+= weight &* Int32(row[pixel + 2])
        pixel += 3
      }
      output.append(Self.byte(red))
      output.append(Self.byte(green))
      output.append(Self.byte(blue))
    }
  }

  /// Resizes every column of an image whose rows have `rowLength` bytes.
  func resizeColumns(_ image: [UInt8], rowLength: Int) -> [UInt8] {
    windows.flatMap { window in
      var sums = [Int32](repeating: Self.half, count: rowLength)
      for (row, weight) in zip(window.start..., window.weights) {
        let start = row * rowLength
        for index in 0..<rowLength { sums[index] &+= weight &* Int32(image[start + index]) }
      }
      return sums.map(Self.byte)
    }
  }

  private static func byte(_ sum: Int32) -> UInt8 { UInt8(clamping: sum >> fractionBits) }
}
