/// What a profile holds in order to find: for each photo, its mark and the details of its box.
struct Knowledge {
  let marks: [Mark]
  /// Adapted on the crops.
  let gammas: [Float]
  let crops: Examples
  /// Which view each crop shows.
  let views: [Int]
  /// For each class.
  let turned: [Turns.Centres]
  let detector: Detector
}

extension Knowledge {
  /// - Parameter rooms: The background's cells.
  init(marks: [Mark], crops: Adaptation, turned: [Turns.Centres], rooms: [Vector]) throws {
    let views = try Views.group(crops.examples, blank: crops.blank, farthest: Details.oneView)
    func merged(_ cell: (Mark) -> [Float]) -> Examples {
      let photos = Examples(
        embeddings: marks.flatMap(cell), classes: crops.examples.classes,
        length: cell(marks[0]).count)
      return Views.merged(photos, views: views)
    }
    let detector = try Detector(
      prototypes: merged(\.prototype), surroundings: merged(\.surroundings), rooms: rooms)
    self.init(
      marks: marks, gammas: crops.gammas, crops: crops.examples, views: views, turned: turned,
      detector: detector)
  }

  /// The mark of each photo, in the context's order. Those of `before` that would come out the same
  /// are not made again.
  static func markAll(
    _ context: [LabelledPhoto], before: Learned?, bundle: ModelBundle,
    progress: (_ done: Int, _ total: Int) -> Void
  ) async throws -> [Mark] {
    let known = Dictionary(zip(causes(before?.context ?? []), before?.marks ?? [])) { $1 }
    var marks = causes(context).map { known[$0] }
    let total = marks.filter { $0 == nil }.count
    var done = 0
    for positions in try Context.indexed(context.map(\.label)).classes.members {
      let wanted = positions.indices.filter { marks[positions[$0]] == nil }
      if wanted.isEmpty { continue }
      let photos = positions.map { context[$0].photo }
      let made = try await Marks.of(photos, wanted: wanted, bundle: bundle) {
        done += 1
        progress(done, total)
      }
      for (index, mark) in zip(wanted, made) { marks[positions[index]] = mark }
    }
    return marks.compactMap { $0 }
  }

  /// What decides each photo's mark: the photo, and its object's first ones.
  private static func causes(_ context: [LabelledPhoto]) -> [[LabelledPhoto.Key]] {
    let peers = Dictionary(grouping: context, by: \.label).mapValues {
      $0.prefix(Marks.peers).map(\.key)
    }
    return context.map { [$0.key] + peers[$0.label, default: []] }
  }
}
