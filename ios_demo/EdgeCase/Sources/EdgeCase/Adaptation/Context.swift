/// A photo of the context, with the name of what it shows.
public struct LabelledPhoto: Sendable {
  public let label: String
  public let photo: Photo

  public init(label: String, photo: Photo) {
    self.label = label
    self.photo = photo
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
    return (0..<counts.reduce(0, max)).flatMap { turn in
      classes.filter { turn < $0.photos.count }
        .map { LabelledPhoto(label: $0.label, photo: $0.photos[turn]) }
    }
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
