/// Takes the gammas from a few photos, and embeds every photo once.
///
/// A dozen photos give nearly the gammas of any number. Each class has the same say in them, so one
/// with a long burst cannot bend them toward itself.
struct Sample {
  static let size = 12

  let bundle: ModelBundle
  let strength: Double
  /// In a context of crops, this many of a class's first photos had a say in all of its boxes.
  var peers = 0
  var embed = Graphs.embedding

  /// The positions of the sample, given each photo's class: round-robin over the classes.
  static func choose(_ classes: [Int]) -> [Int] {
    let chosen = classes.members.spaced(size)
    let quota = (size + chosen.count - 1) / chosen.count
    return Array(Context.roundRobin(chosen.map { $0.spaced(quota) }).prefix(size))
  }

  /// Only the sample's photos are held, and each photo is decoded once.
  func adapt(
    _ context: [LabelledPhoto], progress: (_ done: Int) -> Void
  ) async throws -> Adaptation {
    let (labels, classes) = try Context.indexed(context.map(\.label))
    let (side, positions) = (bundle.manifest.imageSize, Self.choose(classes))
    let held = try positions.map { try context[$0].photo.square(side: side) }
    let sample = zip(positions, held).map { (index: classes[$0], square: $1) }
    let gammas = try await gammas(of: sample, progress: progress)

    var embeddings: [Float] = []
    var blank: [Bool] = []
    for (position, entry) in context.enumerated() {
      let square =
        try positions.firstIndex(of: position).map { held[$0] } ?? entry.photo.square(side: side)
      embeddings += try await embed(bundle.graphs, square, gammas)
      blank.append(square.isBlank)
      progress(held.count + position + 1)
    }
    let examples = Examples(
      embeddings: embeddings, classes: classes, length: embeddings.count / context.count)
    let places = classes.members
    let sources = Set(positions + positions.flatMap { places[classes[$0]].prefix(peers) })
    let notes = Notes(blank: blank, sampled: context.indices.map(sources.contains), drift: 0)
    return Adaptation(
      labels: labels, gammas: gammas, examples: examples, blank: blank, notes: notes)
  }

  /// One pass over the sample. Blank photos have no say, unless all are blank.
  func gammas(
    of sample: [(index: Int, square: Square)], progress: (_ done: Int) -> Void
  ) async throws -> [Float] {
    let shown = sample.preferring { !$0.square.isBlank }
    let lengths = bundle.manifest.lengths
    var running = Vector.zeros(lengths.siteMeans)
    var total = 0.0
    var gammas: [Float] = []
    for (done, photo) in zip(1..., shown) {
      let weight = 1 / Double(shown.filter { $0.index == photo.index }.count)
      total += weight
      let step = try await bundle.graphs.context(
        image: photo.square.planes, siteMeans: running.map(Float.init),
        classMean: Array(repeating: 0, count: lengths.embedding),
        siteWeight: Float(weight / total), classWeight: 1, strength: Float(strength))
      running.add(Vector(widening: step.photoMeans).minus(running), times: weight / total)
      gammas = step.gammas
      progress(done)
    }
    return gammas
  }
}
