/// An embedded context of N photos in K classes, none of them empty.
struct Examples {
  /// N × D, flat.
  let embeddings: [Float]
  /// N, each from 0 to K - 1.
  let classes: [Int]
  /// K × D, flat.
  let means: [Float]
  /// D
  let length: Int

  var classCount: Int { means.count / length }

  /// The photos in each class.
  var counts: [Int] {
    classes.reduce(into: Array(repeating: 0, count: classCount)) { $0[$1] += 1 }
  }

  func embeddingRows() -> [Vector] { Self.rows(of: embeddings, length: length) }

  func meanRows() -> [Vector] { Self.rows(of: means, length: length) }

  /// For each class, its embeddings less its mean.
  func residuals() -> [[Vector]] {
    let means = meanRows()
    return zip(embeddingRows(), classes).reduce(into: means.map { _ in [] }) { residuals, photo in
      residuals[photo.1].append(photo.0.minus(means[photo.1]))
    }
  }

  /// The rows C for which `CᵀC` is the covariance of the whole context.
  func covarianceFactor() -> [Vector] {
    let rows = embeddingRows()
    let share = 1 / Double(rows.count)
    let centre = rows.reduce(into: Vector.zeros(length)) { $0.add($1, times: share) }
    return rows.map { $0.minus(centre).scaled(by: share.squareRoot()) }
  }

  static func rows(of flat: [Float], length: Int) -> [Vector] {
    stride(from: 0, to: flat.count, by: length).map { Vector(widening: flat[$0..<$0 + length]) }
  }
}
