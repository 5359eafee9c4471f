/// The tensors of a profile that can find. `docs/formats.md` describes them.
extension TensorFile {
  private static let findingNames = [
    "boxes", "prototypes", "surroundings", "gammas", "details", "views", "turned", "weight",
    "bias",
  ]

  mutating func set(_ knowledge: Knowledge) {
    let (marks, discriminants) = (knowledge.marks, knowledge.detector.discriminants)
    let (photos, classes) = (marks.count, discriminants.biases.count)
    let channels = marks[0].prototype.count
    set("find.boxes", marks.flatMap(\.box.corners).map { Float($0) }, shape: [photos, 4])
    set("find.prototypes", marks.flatMap(\.prototype), shape: [photos, channels])
    set("find.surroundings", marks.flatMap(\.surroundings), shape: [photos, channels])
    set("find.gammas", knowledge.gammas, shape: [knowledge.gammas.count])
    set("find.details", knowledge.crops.embeddings, shape: [photos, knowledge.crops.length])
    set("find.views", knowledge.views.map { Int32($0) }, shape: [photos])
    set(
      "find.turned", Array(knowledge.turned.joined().joined()),
      shape: [classes * Turns.count, knowledge.crops.length])
    set(
      "find.weight", discriminants.weights.joined().map { Float($0) }, shape: [classes, channels])
    set("find.bias", discriminants.biases.map { Float($0) }, shape: [classes])
  }

  /// Nil for a profile that cannot find.
  func knowledge(of examples: Examples, manifest: Manifest) throws -> Knowledge? {
    guard Self.findingNames.contains(where: { tensors["find.\($0)"] != nil }) else { return nil }
    let (classes, photos, count) = (examples.classes, examples.classes.count, examples.classCount)
    // A bundle without cells cannot say how wide they are, and still predicts with the profile.
    let channels = manifest.cellSizes?.channels ?? max(1, floatCount("find.weight") / count)
    let length = Details.length(in: manifest) ?? max(1, floatCount("find.details") / photos)
    func rows(_ name: String, _ count: Int, _ length: Int) throws -> [[Float]] {
      let flat = try finite(name, shape: [count, length])
      return (0..<count).map { Array(flat[$0 * length..<($0 + 1) * length]) }
    }
    let boxes = try rows("find.boxes", photos, 4).map { Box(corners: Vector(widening: $0)) }
    try Flaw.unless(boxes.allSatisfy(\.isValid), "Its boxes are not all valid.")
    let cells = try zip(
      rows("find.prototypes", photos, channels), rows("find.surroundings", photos, channels))
    let views = try (values("find.views", shape: [photos]) as [Int32]).map { Int($0) }
    try Flaw.unless(
      Views.fit(views, classes: classes), "Its photos' views do not match their classes.")
    let discriminants = AffineHead(
      weights: try rows("find.weight", count, channels).map { Vector(widening: $0) },
      biases: Vector(widening: try finite("find.bias", shape: [count])))
    let turned = try rows("find.turned", count * Turns.count, length)
    return Knowledge(
      marks: zip(boxes, cells).map { Mark(box: $0, prototype: $1.0, surroundings: $1.1) },
      gammas: try finite("find.gammas", shape: [manifest.lengths.gammas]),
      crops: Examples(
        embeddings: try finite("find.details", shape: [photos, length]),
        classes: classes, length: length),
      views: views,
      turned: (0..<count).map { Array(turned.dropFirst($0 * Turns.count).prefix(Turns.count)) },
      detector: Detector(discriminants: discriminants))
  }
}
