extension Examples {
  /// An ignored photo wins up to this many times as far away, as fewer are shown.
  private static let reach = 1.1

  /// Whether `query` is about as near to one of the `ignored` as to any example of a class, or
  /// nearer. It is then a look-alike that the user has shown to be none of theirs.
  func refuse(_ query: Vector, as index: Int, ignored: [Vector]) -> Bool {
    guard !ignored.isEmpty else { return false }
    let direction = query.unit
    func distance(_ rows: [Vector]) -> Double {
      1 - rows.map { $0.dot(direction) / max($0.length, 1e-12) }.highest
    }
    let own = classes.indices.filter { classes[$0] == index }.map(embedding(at:))
    return distance(ignored) < Self.reach * distance(own)
  }
}
