/// The gammas, and the context as embedded under them.
struct Adaptation {
  let labels: [String]
  let gammas: [Float]
  let examples: Examples
  /// Whether each photo shows nothing.
  let blank: [Bool]
  /// Nil unless the gammas came from a sample.
  var notes: Notes?
}

/// One pass over the context, a photo at a time, in the memory of one inference.
///
/// CaSE pools over the whole context at every site, and each site's input depends on the gammas
/// before it. The first pass generates gammas from the running means. Each later pass generates them
/// from the means that the pass before it collected. The fixed point is the whole-batch result.
struct Pass {
  private struct Class {
    var mean: [Float]
    var photos: [(embedding: [Float], isBlank: Bool)] = []
  }

  private let bundle: ModelBundle
  private let strength: Float
  private let settledMeans: [Float]?
  private var runningMeans: [Double]
  private var classes: [String: Class] = [:]
  private var count = 0
  private var gammas: [Float] = []

  init(bundle: ModelBundle, strength: Double, after previous: Pass? = nil) {
    self.bundle = bundle
    self.strength = Float(strength)
    settledMeans = previous?.runningMeans.map(Float.init)
    runningMeans = Array(repeating: 0, count: bundle.manifest.lengths.siteMeans)
  }

  /// Runs `passes` passes, or the rest of them after `first`. Photos are decoded anew in each.
  static func adapt(
    _ context: [LabelledPhoto], passes: Int, first: Pass?, bundle: ModelBundle, strength: Double,
    progress: (_ done: Int) -> Void
  ) async throws -> Adaptation {
    let left = first == nil ? passes : passes - 1
    var pass = first ?? Pass(bundle: bundle, strength: strength)
    for number in 0..<left {
      if pass.count > 0 { pass = Pass(bundle: bundle, strength: strength, after: pass) }
      for (done, entry) in zip((number * context.count + 1)..., context) {
        try await pass.add(entry.photo.square(side: bundle.manifest.imageSize), label: entry.label)
        progress(done)
      }
    }
    return try pass.adaptation()
  }

  mutating func add(_ square: Square, label: String) async throws {
    let length = bundle.manifest.lengths.embedding
    let position = Double(count + 1)
    let inClass = (classes[label]?.photos.count ?? 0) + 1
    let step = try await bundle.graphs.context(
      image: square.planes,
      siteMeans: settledMeans ?? runningMeans.map(Float.init),
      classMean: classes[label]?.mean ?? Array(repeating: 0, count: length),
      siteWeight: settledMeans == nil ? Float(1 / position) : 0,
      classWeight: 1 / Float(inClass),
      strength: strength)
    for index in runningMeans.indices {
      runningMeans[index] += (Double(step.photoMeans[index]) - runningMeans[index]) / position
    }
    gammas = step.gammas
    count += 1
    classes[label, default: Class(mean: [])].mean = step.classMean
    classes[label]?.photos.append((step.embedding, square.isBlank))
  }

  /// What this pass has found, in a context's order, whichever order the photos came in.
  private func adaptation() throws -> Adaptation {
    let labels = try Labels.inOrder(classes.keys)
    let own = labels.compactMap { classes[$0] }
    let rows = Context.roundRobin(
      own.enumerated().map { index, one in one.photos.map { (index: index, photo: $0) } })
    let examples = Examples(
      embeddings: rows.flatMap(\.photo.embedding), classes: rows.map(\.index),
      means: own.flatMap(\.mean), length: bundle.manifest.lengths.embedding)
    return Adaptation(
      labels: labels, gammas: gammas, examples: examples, blank: rows.map(\.photo.isBlank))
  }
}
