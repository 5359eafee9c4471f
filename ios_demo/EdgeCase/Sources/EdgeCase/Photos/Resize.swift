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

  private let inputs: Int
  private let windows: [Window]

  init(from inputs: Int, to outputs: Int) {
    self.inputs = inputs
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

  // Without bounds checks, these two are faster. Every window lies in the input.

  /// Resizes one row of RGB pixels.
  func resize(row: [UInt8]) -> [UInt8] {
    precondition(row.count == 3 * inputs)
    return Array(unsafeUninitializedCapacity: 3 * windows.count) { output, count in
      row.withUnsafeBufferPointer { row in
        for window in windows {
          var (red, green, blue) = (Self.half, Self.half, Self.half)
          var pixel = window.start &* 3
          for weight in window.weights {
            red &+= weight &* Int32(row[pixel])
            green &+= weight &* Int32(row[pixel &+ 1])
            blue &+= weight &* Int32(row[pixel &+ 2])
            pixel &+= 3
          }
          output[count] = Self.byte(red)
          output[count &+ 1] = Self.byte(green)
          output[count &+ 2] = Self.byte(blue)
          count &+= 3
        }
      }
    }
  }

  /// Resizes every column of an image.
  func resize(columnsOf rows: [[UInt8]]) -> [UInt8] {
    windows.flatMap { window in
      var sums = [Int32](repeating: Self.half, count: rows[0].count)
      sums.withUnsafeMutableBufferPointer { sums in
        for (row, weight) in zip(rows[window.start...], window.weights) {
          row.withUnsafeBufferPointer { row in
            for index in row.indices { sums[index] &+= weight &* Int32(row[index]) }
          }
        }
      }
      return sums.map(Self.byte)
    }
  }

  private static func byte(_ sum: Int32) -> UInt8 { UInt8(clamping: sum >> fractionBits) }
}
