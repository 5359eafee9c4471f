import Foundation

/// All that a profile holds.
struct ProfileData {
  let model: String
  /// Nil if the gammas came from a sample.
  let passes: Int?
  let strength: Double
  let gammas: [Float]
  let classifier: Classifier
  /// What it finds with, if it can.
  var knowledge: Knowledge?
  /// Of the photos, if the gammas came from a sample.
  var notes: Notes?
  /// The same of the crops in `knowledge`.
  var cropNotes: Notes?
  /// The embeddings of the photos that a library was told to ignore.
  var ignored: [Vector] = []
  /// The details of their crops, under the gammas of `knowledge`.
  var ignoredCrops: [Vector] = []
}

/// The profile file, which Python, Kotlin and Swift share. `docs/formats.md` describes it.
enum ProfileFile {
  static let schema = Schema(kind: "profile", version: 2)

  static func encode(_ profile: ProfileData) throws -> Data {
    let (classifier, examples) = (profile.classifier, profile.classifier.examples)
    let (photos, classes, length) = (examples.classes.count, examples.classCount, examples.length)
    var file = TensorFile()
    file.set("gammas", profile.gammas, shape: [profile.gammas.count])
    file.set("embeddings", examples.embeddings, shape: [photos, length])
    file.set("classes", examples.classes.map { Int32($0) }, shape: [photos])
    file.set("class_means", examples.means, shape: [classes, length])
    file.set("views", classifier.views.map { Int32($0) }, shape: [photos])
    let boundary = classifier.boundary
    file.set(
      "directions", boundary.directions.joined().map { Float($0) }, shape: [classes, length])
    file.set("radii", boundary.radii.map { Float($0) }, shape: [classes])
    if let head = classifier.head as? AffineHead {
      file.set("head_weight", head.weights.joined().map { Float($0) }, shape: [classes, length])
      file.set("head_bias", head.biases.map { Float($0) }, shape: [classes])
    }
    if let knowledge = profile.knowledge { file.set(knowledge) }
    file.set(profile.notes, group: "notes")
    file.set(profile.cropNotes, group: "crop_notes")
    for (name, rows) in [("ignored", profile.ignored), ("ignored_crops", profile.ignoredCrops)]
    where !rows.isEmpty {
      file.set(name, rows.joined().map { Float($0) }, shape: [rows.count, rows[0].count])
    }
    let data = try file.encoded(record: schema.encode(Header(of: profile)))
    return Schema.seal(data, covering: data)
  }

  /// Reads a profile that the model of `manifest` made.
  static func decode(_ data: Data, for manifest: Manifest, source: String) throws -> ProfileData {
    try Flaw.blaming(source) {
      let record = try TensorFile.record(in: data)
      let header: Header = try schema.decode(record, source: source) { _ in data }
      guard header.model == manifest.identity else {
        throw EdgeCaseError.modelMismatch(
          "\(source) was made by another model (\(header.model.prefix(12))) than this bundle's "
            + "(\(manifest.identity.prefix(12))). Adapt again on the photos.")
      }
      return try contents(header, TensorFile.decode(data), manifest)
    }
  }

  /// Whether the file at `url` is empty, or is a profile, whole or not.
  static func isReplaceable(_ url: URL) throws -> Bool {
    guard try Disk.size(of: url) <= Limits.profileBytes else { return false }
    let data = try Disk.read(url, limit: Limits.profileBytes)
    let format = Data("\"\(schema.format)\"".utf8)
    return data.isEmpty || (try? TensorFile.record(in: data))?.range(of: format) != nil
  }

  /// A checksum shows that a file is as written, not that its writer got it right.
  private static func contents(
    _ header: Header, _ file: TensorFile, _ manifest: Manifest
  ) throws -> ProfileData {
    try Flaw.unless(
      Labels.storedInOrder(header.labels) == header.labels, "Its labels are out of order.")
    let (count, length) = (header.labels.count, manifest.lengths.embedding)
    let photos = (file.tensors["classes"]?.bytes.count ?? 0) / MemoryLayout<Int32>.size
    try Limits.enforce("The profile", has: photos, "photos", limit: Limits.photos)

    func indices(_ name: String) throws -> [Int] {
      try (file.values(name, shape: [photos]) as [Int32]).map { Int($0) }
    }
    let classes = try indices("classes")
    try Flaw.unless(Set(classes) == Set(0..<count), "Its photos' classes do not match its labels.")
    let gammas = try file.finite("gammas", shape: [manifest.lengths.gammas])
    let radii = try file.finite("radii", shape: [count])
    try Flaw.unless(radii.allSatisfy { $0 > 0 }, "Its radii are not all positive.")
    let examples = Examples(
      embeddings: try file.finite("embeddings", shape: [photos, length]),
      classes: classes,
      means: try file.finite("class_means", shape: [count, length]),
      length: length)
    func rows(_ name: String, count: Int, width: Int? = nil) throws -> [Vector] {
      let length = width ?? length
      return Examples.rows(of: try file.finite(name, shape: [count, length]), length: length)
    }
    // In version 1 each photo is a view, and a class's direction is that of its mean.
    var (views, directions) = (Array(0..<photos), examples.meanRows().map(\.unit))
    if header.version > 1 {
      (views, directions) = (try indices("views"), try rows("directions", count: count))
      try Flaw.unless(
        Views.fit(views, classes: classes), "Its photos' views do not match their classes.")
    }
    let head: any Head
    if header.head.isAffine {
      head = AffineHead(
        weights: try rows("head_weight", count: count),
        biases: Vector(widening: try file.finite("head_bias", shape: [count])))
    } else {
      head = try header.head.fit(Views.merged(examples, views: views))
    }

    let classifier = Classifier(
      labels: header.labels, examples: examples, views: views, headName: header.head, head: head,
      logitScale: header.logitScale,
      boundary: Boundary(directions: directions, radii: Vector(widening: radii)))
    var profile = ProfileData(
      model: header.model, passes: header.passes, strength: header.strength,
      gammas: gammas, classifier: classifier,
      knowledge: try file.knowledge(of: examples, manifest: manifest),
      notes: try file.notes(group: "notes", photos: photos),
      cropNotes: try file.notes(group: "crop_notes", photos: photos))
    let hasIgnoredCrops = file.tensors["ignored_crops"] != nil
    if file.tensors["ignored"] != nil || hasIgnoredCrops {
      let ignored = max(1, file.floatCount("ignored") / length)
      profile.ignored = try rows("ignored", count: ignored)
      if profile.knowledge != nil || hasIgnoredCrops {
        profile.ignoredCrops = try rows(
          "ignored_crops", count: ignored, width: profile.knowledge?.crops.length)
      }
    }
    return profile
  }

  private struct Header: Record, Encodable {
    private enum CodingKeys: String, CodingKey {
      case model, labels, head, passes, strength
      case logitScale = "logit_scale"
      case version = "format_version"
    }

    let version: Int
    let model: String
    let labels: [String]
    let head: HeadName
    let logitScale: Double
    let passes: Int?
    let strength: Double

    init(of profile: ProfileData) {
      version = ProfileFile.schema.version
      model = profile.model
      labels = profile.classifier.labels
      head = profile.classifier.headName
      logitScale = profile.classifier.logitScale
      passes = profile.passes
      strength = profile.strength
    }

    func encode(to encoder: any Encoder) throws {
      var keys = encoder.container(keyedBy: CodingKeys.self)
      try keys.encode(model, forKey: .model)
      try keys.encode(labels, forKey: .labels)
      try keys.encode(head, forKey: .head)
      try keys.encode(logitScale, forKey: .logitScale)
      try keys.encode(passes, forKey: .passes)  // As null for a sample.
      try keys.encode(strength, forKey: .strength)
    }

    func validate() throws {
      try Flaw.unless(Sha256.isValid(model), key: "model")
      try Flaw.unless(!labels.isEmpty, key: "labels")
      try Flaw.unless(logitScale > 0, key: "logit_scale")
      try Flaw.unless(passes.map { $0 > 0 } ?? true, key: "passes")
      try Flaw.unless((0...1).contains(strength), key: "strength")
    }
  }
}
