/// What a profile holds in order to find: for each photo, its mark and the embedding of its box.
struct Knowledge {
  let marks: [Mark]
  /// Adapted on the crops.
  let gammas: [Float]
  let crops: Examples
  /// Which view each crop shows.
  let views: [Int]
  let detector: Detector
}

extension Knowledge {
  /// - Parameter rooms: The background's cells.
  init(marks: [Mark], crops: Adaptation, rooms: [Vector]) throws {
    let views = try Views.group(crops.examples, blank: crops.blank)
    func merged(_ cell: (Mark) -> [Float]) -> Examples {
      let photos = Examples(
        embeddings: marks.flatMap(cell), classes: crops.examples.classes,
        length: cell(marks[0]).count)
      return Views.merged(photos, views: views)
    }
    let detector = try Detector(
      prototypes: merged(\.prototype), surroundings: merged(\.surroundings), rooms: rooms)
    self.init(
      marks: marks, gammas: crops.gammas, crops: crops.examples, views: views, detector: detector)
  }

  /// The mark of each photo, in the context's order.
  static func markAll(
    _ context: [LabelledPhoto], bundle: ModelBundle, progress: (_ done: Int) -> Void
  ) async throws -> [Mark] {
    var placed: [(position: Int, mark: Mark)] = []
    var done = 0
    for positions in try Context.indexed(context.map(\.label)).classes.members {
      let photos = positions.map { context[$0].photo }
      let marks = try await Marks.of(photos, wanted: Array(photos.indices), bundle: bundle) {
        done += 1
        progress(done)
      }
      placed += zip(positions, marks).map { ($0, $1) }
    }
    return placed.sorted { $0.position < $1.position }.map(\.mark)
  }
}
