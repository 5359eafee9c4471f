/// A fitted head, and the boundary that tells known from unknown.
struct Classifier {
  let labels: [String]
  /// Each photo, with the class means that were fitted on.
  let examples: Examples
  /// Which view each photo shows.
  let views: [Int]
  let headName: HeadName
  let head: any Head
  let logitScale: Double
  let boundary: Boundary

  /// The answer for one photo. A tie goes to the first label.
  func classify(_ embedding: [Float], isBlank: Bool = false, ignored: [Vector] = []) -> Prediction {
    let query = Vector(widening: embedding)
    let scores = head.scores(query)
    let best = scores.argmax
    let isRefused = isBlank || examples.refuse(query, as: best, ignored: ignored)
    return Prediction(
      label: labels[best],
      distance: boundary.distance(query, to: best, isRefused: isRefused),
      scores: Dictionary(uniqueKeysWithValues: zip(labels, scores.scaled(by: logitScale).softmax)))
  }
}

extension Classifier {
  /// Fits `head` on the views that the photos show.
  init(
    fitting head: HeadName, labels: [String], photos: Examples, blank: [Bool],
    defaults: Defaults, background: Background
  ) throws {
    let views = try Views.group(photos, blank: blank)
    let distinct = Views.merged(photos, views: views)
    let examples = Examples(
      embeddings: photos.embeddings, classes: photos.classes, means: distinct.means,
      length: photos.length)
    self.init(
      labels: labels, examples: examples, views: views, headName: head,
      head: try head.fit(distinct), logitScale: head.logitScale(defaults),
      boundary: try Boundary(
        views: distinct, rooms: background.embeddings, settings: defaults.unknown))
  }
}
