/// One pass over the context, a photo at a time, in the memory of one inference.
///
/// CaSE pools over the whole context at every site, and each site's input depends on the gammas
/// before it. The first pass generates gammas from the running means. Each later pass generates them
/// from the means that the pass before it collected. The fixed point is the whole-batch result.
struct Pass {
  private struct Class {
    var mean: [Float]
    var count = 0
  }

  private(set) var gammas: [Float] = []

  private let bundle: ModelBundle
  private let strength: Float
  private let settledMeans: [Float]?
  private var runningMeans: [Double]
  private var classes: [String: Class] = [:]
  private var photoLabels: [String] = []
  private var embeddings: [Float] = []

  init(bundle: ModelBundle, strength: Double, after previous: Pass? = nil) {
    self.bundle = bundle
    self.strength = Float(strength)
    settledMeans = previous?.runningMeans.map(Float.init)
    runningMeans = Array(repeating: 0, count: bundle.manifest.lengths.siteMeans)
  }

  mutating func add(_ square: Square, label: String) async throws {
    let length = bundle.manifest.lengths.embedding
    let position = Double(photoLabels.count + 1)
    let count = (classes[label]?.count ?? 0) + 1
    let step = try await bundle.graphs.context(
      image: square.planes,
      siteMeans: settledMeans ?? runningMeans.map(Float.init),
      classMean: classes[label]?.mean ?? Array(repeating: 0, count: length),
      siteWeight: settledMeans == nil ? Float(1 / position) : 0,
      classWeight: 1 / Float(count),
      strength: strength)
    for index in runningMeans.indices {
      runningMeans[index] += (Double(step.photoMeans[index]) - runningMeans[index]) / position
    }
    gammas = step.gammas
    classes[label] = Class(mean: step.classMean, count: count)
    photoLabels.append(label)
    embeddings += step.embedding
  }

  /// The sorted labels, and the context as this pass embedded it.
  func examples() throws -> (labels: [String], examples: Examples) {
    let labels = try Labels.inOrder(classes.keys)
    let indices = Dictionary(uniqueKeysWithValues: zip(labels, 0...))
    let examples = Examples(
      embeddings: embeddings,
      classes: photoLabels.compactMap { indices[$0] },
      means: labels.flatMap { classes[$0]?.mean ?? [] },
      length: bundle.manifest.lengths.embedding)
    return (labels, examples)
  }
}
