import Foundation

/// What empty rooms look like to a model. Most of a photo is the place, and not the thing.
struct Background {
  /// Each is the mean of a cluster of rooms' embeddings at length 1. A model that was never shown
  /// rooms has none.
  let embeddings: [Vector]
}

extension Background {
  /// That of the bundle in `folder`.
  init(_ manifest: Manifest, folder: URL) throws {
    guard let file = manifest.background else {
      self.init(embeddings: [])
      return
    }
    let (data, length) = (try file.read(in: folder), manifest.lengths.embedding)
    let values: [Float] = try Flaw.blaming(folder.appendingPathComponent(file.path).path) {
      let tensors = try TensorFile.decode(data)
      let rows =
        (tensors.tensors["embeddings"]?.bytes.count ?? 0) / MemoryLayout<Float>.size / length
      return try tensors.finite("embeddings", shape: [rows, length])
    }
    self.init(embeddings: Examples.rows(of: values, length: length))
  }
}
