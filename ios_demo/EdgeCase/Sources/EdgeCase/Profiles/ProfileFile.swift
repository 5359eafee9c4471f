import Foundation

/// All that a profile holds.
struct ProfileData {
  let model: String
  let passes: Int
  let strength: Double
  let gammas: [Float]
  let classifier: Classifier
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
    file.set("radii", classifier.radii, shape: [classes])
    if let head = classifier.head as? AffineHead {
      file.set("head_weight", head.weights.joined().map { Float($0) }, shape: [classes, length])
      file.set("head_bias", head.biases.map { Float($0) }, shape: [classes])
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
      return try contents(header, TensorFile.decode(data), manifest.lengths)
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
    _ header: Header, _ file: TensorFile, _ lengths: VectorLengths
  ) throws -> ProfileData {
    try Flaw.unless(
      Labels.storedInOrder(header.labels) == header.labels, "Its labels are out of order.")
    let (count, length) = (header.labels.count, lengths.embedding)
    let photos = (file.tensors["classes"]?.bytes.count ?? 0) / MemoryLayout<Int32>.size
    try Limits.enforce("The profile", has: photos, "photos", limit: Limits.photos)

    let classes = try (file.values("classes", shape: [photos]) as [Int32]).map { Int($0) }
    try Flaw.unless(Set(classes) == Set(0..<count), "Its photos' classes do not match its labels.")
    let gammas = try file.finite("gammas", shape: [lengths.gammas])
    let radii = try file.finite("radii", shape: [count])
    try Flaw.unless(radii.allSatisfy { $0 > 0 }, "Its radii are not all positive.")
    let examples = Examples(
      embeddings: try file.finite("embeddings", shape: [photos, length]),
      classes: classes,
      means: try file.finite("class_means", shape: [count, length]),
      length: length)
    var storedHead: (any Head)?
    if header.head.isAffine {
      let weights = try file.finite("head_weight", shape: [count, length])
      storedHead = AffineHead(
        weights: Examples.rows(of: weights, length: length),
        biases: Vector(widening: try file.finite("head_bias", shape: [count])))
    }

    let classifier = Classifier(
      labels: header.labels, examples: examples, headName: header.head,
      head: try storedHead ?? header.head.fit(examples), logitScale: header.logitScale, radii: radii
    )
    return ProfileData(
      model: header.model, passes: header.passes, strength: header.strength,
      gammas: gammas, classifier: classifier)
  }

  private struct Header: Record, Encodable {
    private enum CodingKeys: String, CodingKey {
      case model, labels, head, passes, strength
      case logitScale = "logit_scale"
    }

    let model: String
    let labels: [String]
    let head: HeadName
    let logitScale: Double
    let passes: Int
    let strength: Double

    init(of profile: ProfileData) {
      model = profile.model
      labels = profile.classifier.labels
      head = profile.classifier.headName
      logitScale = profile.classifier.logitScale
      passes = profile.passes
      strength = profile.strength
    }

    func validate() throws {
      try Flaw.unless(Sha256.isValid(model), key: "model")
      try Flaw.unless(!labels.isEmpty, key: "labels")
      try Flaw.unless(logitScale > 0, key: "logit_scale")
      try Flaw.unless(passes > 0, key: "passes")
      try Flaw.unless((0...1).contains(strength), key: "strength")
    }
  }
}
