/// Where a tensor's elements lie in a buffer whose rows may be padded, as Core ML's outputs are.
struct StridedLayout {
  let shape: [Int]
  /// For each axis, the distance between neighbours, in elements.
  let strides: [Int]

  /// The elements in row-major order, without the padding.
  func gather(from buffer: UnsafeBufferPointer<Float>) throws -> [Float] {
    let offsets = zip(shape, strides).reduce([0]) { starts, axis in
      starts.flatMap { start in (0..<axis.0).map { start + $0 * axis.1 } }
    }
    guard shape.count == strides.count, offsets.allSatisfy(buffer.indices.contains) else {
      throw EdgeCaseError.engineFailure(
        "An output of shape \(shape) and strides \(strides) does not fit \(buffer.count) elements.")
    }
    return offsets.map { buffer[$0] }
  }
}
