/// A fitted head, and the radii that tell known from unknown.
struct Classifier {
  let labels: [String]
  let examples: Examples
  let headName: HeadName
  let head: any Head
  let logitScale: Double
  let radii: [Float]

  private let directions: CosineHead

  init(
    labels: [String], examples: Examples, headName: HeadName, head: any Head,
    logitScale: Double, radii: [Float]
  ) {
    self.labels = labels
    self.examples = examples
    self.headName = headName
    self.head = head
    self.logitScale = logitScale
    self.radii = radii
    directions = CosineHead(directions: examples.meanRows().map(\.unit))
  }

  init(fitting head: HeadName, labels: [String], examples: Examples, defaults: Defaults) throws {
    self.init(
      labels: labels, examples: examples, headName: head, head: try head.fit(examples),
      logitScale: head.logitScale(defaults), radii: defaults.unknown.radii(examples))
  }

  /// The answer for one embedding. A tie goes to the first label.
  func classify(_ embedding: [Float]) -> Prediction {
    let query = Vector(widening: embedding)
    let scores = head.scores(query)
    let best = scores.indices.reduce(0) { scores[$1] > scores[$0] ? $1 : $0 }
    let distances: Vector = zip(directions.scores(query), radii).map { (1 - $0) / Double($1) }
    return Prediction(
      label: labels[best],
      distance: max(0, distances.reduce(.infinity, min)),
      scores: Dictionary(uniqueKeysWithValues: zip(labels, scores.scaled(by: logitScale).softmax)))
  }
}
