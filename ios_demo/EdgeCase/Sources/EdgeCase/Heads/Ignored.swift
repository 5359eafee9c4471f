extension Examples {
  /// Whether `query` is nearer to one of the `ignored` than to any example of a class. It is then
  /// a look-alike that the user has shown to be none of theirs.
  func refuse(_ query: Vector, as index: Int, ignored: [Vector]) -> Bool {
    guard !ignored.isEmpty else { return false }
    func nearest(_ rows: [Vector]) -> Double {
      rows.map { $0.dot(query) / max($0.length, 1e-12) }.highest
    }
    let own = classes.indices.filter { classes[$0] == index }.map(embedding(at:))
    return nearest(ignored) > nearest(own)
  }
}
