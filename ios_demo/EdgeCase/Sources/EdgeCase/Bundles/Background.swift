import Foundation

/// What empty rooms look like to a model. Most of a photo is the place, and not the thing.
///
/// A model that was never shown rooms has no rows.
struct Background {
  /// Each is the mean of a cluster of rooms' embeddings at length 1.
  let embeddings: [Vector]
  /// The same of their cells, and then at length 1 again.
  var cells: [Vector] = []
}

extension Background {
  /// That of the bundle in `folder`. Its cells are passed over if the bundle has none.
  init(_ manifest: Manifest, folder: URL) throws {
    guard let file = manifest.background else {
      self.init(embeddings: [])
      return
    }
    let data = try file.read(in: folder)
    self = try Flaw.blaming(folder.appendingPathComponent(file.path).path) {
      let tensors = try TensorFile.decode(data)
      func rows(_ name: String, length: Int) throws -> [Vector] {
        let shape = [tensors.floatCount(name) / length, length]
        return Examples.rows(of: try tensors.finite(name, shape: shape), length: length)
      }
      var background = Background(
        embeddings: try rows("embeddings", length: manifest.lengths.embedding))
      if let sizes = manifest.cellSizes, tensors.tensors["cells"] != nil {
        background.cells = try rows("cells", length: sizes.channels)
      }
      return background
    }
  }
}
