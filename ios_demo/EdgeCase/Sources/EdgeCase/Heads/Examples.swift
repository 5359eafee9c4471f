/// N embeddings in K classes, none of them empty.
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

  /// The embeddings in each class.
  var counts: [Int] {
    classes.reduce(into: Array(repeating: 0, count: classCount)) { $0[$1] += 1 }
  }

  func embedding(at position: Int) -> Vector {
    Vector(widening: embeddings[position * length..<(position + 1) * length])
  }

  /// The mean of the embeddings at each group of positions, flat.
  func means(of groups: [[Int]]) -> [Float] {
    groups.flatMap { Vector(meanOf: $0.map(embedding(at:))).map(Float.init) }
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
    let (share, centre) = (1 / Double(rows.count), Vector(meanOf: rows))
    return rows.map { $0.minus(centre).scaled(by: share.squareRoot()) }
  }

  static func rows(of flat: [Float], length: Int) -> [Vector] {
    stride(from: 0, to: flat.count, by: length).map { Vector(widening: flat[$0..<$0 + length]) }
  }
}

extension Examples {
  /// With the means worked out.
  init(embeddings: [Float], classes: [Int], length: Int) {
    let bare = Examples(embeddings: embeddings, classes: classes, means: [], length: length)
    self.init(
      embeddings: embeddings, classes: classes, means: bare.means(of: classes.members),
      length: length)
  }
}

extension [Int] {
  /// The positions that belong to each of the groups from 0 up. A negative number is no group.
  var members: [[Int]] {
    var positions = [[Int]](repeating: [], count: reduce(-1, Swift.max) + 1)
    for (position, group) in enumerated() where group >= 0 { positions[group].append(position) }
    return positions
  }
}

extension Array {
  /// At most `most` elements, at even steps from the first.
  func spaced(_ most: Int) -> [Element] {
    let taken = Swift.min(most, count)
    return (0..<taken).map { self[$0 * count / taken] }
  }

  /// The elements that are wanted, or all if none is.
  func preferring(_ isWanted: (Element) -> Bool) -> [Element] {
    let wanted = filter(isWanted)
    return wanted.isEmpty ? self : wanted
  }
}
