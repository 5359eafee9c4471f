/// A photo of the context, with the name of what it shows.
public struct LabelledPhoto: Sendable {
  public let label: String
  public let photo: Photo

  /// In a library, the photo's file, by which a later context knows it again.
  var name = ""

  public init(label: String, photo: Photo) {
    self.label = label
    self.photo = photo
  }
}

extension LabelledPhoto {
  /// What decides a photo's embedding: its name, and its box as a profile stores it.
  struct Key: Hashable {
    let name: String
    let box: [Float]?
  }

  var key: Key { Key(name: name, box: photo.region?.corners.map(Float.init)) }

  func with(region: Box) -> LabelledPhoto {
    var boxed = LabelledPhoto(label: label, photo: photo.with(region: region))
    boxed.name = name
    return boxed
  }
}

/// The user's labelled photos, in the one order that every SDK uses.
enum Context {
  /// Checks a context against the limits, and takes it round-robin over the sorted labels.
  ///
  /// Interleaving keeps the running means of the first pass close to those of the whole context.
  static func ordered(_ photos: [String: [Photo]]) throws -> [LabelledPhoto] {
    let classes = try Labels.inOrder(photos.keys).map { (label: $0, photos: photos[$0] ?? []) }
    let counts = classes.map(\.photos.count)
    try checkCount(counts.reduce(0, +))
    if let empty = classes.first(where: \.photos.isEmpty) { throw noPhotos(of: empty.label) }
    return roundRobin(
      classes.map { one in one.photos.map { LabelledPhoto(label: one.label, photo: $0) } })
  }

  /// The first element of each group, then the second, and so on.
  static func roundRobin<Element>(_ groups: [[Element]]) -> [Element] {
    (0..<groups.map(\.count).reduce(0, max)).flatMap { turn in
      groups.filter { turn < $0.count }.map { $0[turn] }
    }
  }

  /// The sorted labels, and each photo's index among them.
  static func indexed(_ photoLabels: [String]) throws -> (labels: [String], classes: [Int]) {
    let labels = try Labels.inOrder(Set(photoLabels))
    let indices = Dictionary(uniqueKeysWithValues: zip(labels, 0...))
    return (labels, photoLabels.compactMap { indices[$0] })
  }

  static func checkCount(_ photos: Int) throws {
    guard photos > 0 else { throw EdgeCaseError.invalidInput("There are no photos to adapt on.") }
    try Limits.enforce("The context", has: photos, "photos", limit: Limits.photos)
  }

  /// Reduces each photo of a class before it asks for the next, and stops at the limit.
  ///
  /// - Parameter held: How many photos `owner` has already.
  static func map<Reduced>(
    _ photos: some Sequence<Photo>, of label: String, after held: Int, in owner: String,
    _ reduce: (Photo) throws -> Reduced
  ) throws -> [Reduced] {
    func enforceLimit(adding count: Int) throws {
      let total = held + min(count, .max - held)
      try Limits.enforce(owner, has: total, "photos", limit: Limits.photos)
    }
    try enforceLimit(adding: photos.underestimatedCount)
    var reduced: [Reduced] = []
    for photo in photos {
      try enforceLimit(adding: reduced.count + 1)
      reduced.append(try reduce(photo))
    }
    guard !reduced.isEmpty else { throw noPhotos(of: label) }
    return reduced
  }

  private static func noPhotos(of label: String) -> EdgeCaseError {
    .invalidInput("The class \(label.debugDescription) has no photos.")
  }
}
