extension Library {
  /// The changes inside one ``Library/edit(progress:_:)``. Each builds on the one before, and one
  /// that throws changes nothing.
  public struct Edit: ~Copyable {
    private(set) var objects: LibraryIndex.Objects
    private(set) var reviews: [Review] = []
    private let writer: LibraryWriter
    private let imageSize: Int

    init(_ objects: LibraryIndex.Objects, writer: LibraryWriter, imageSize: Int) {
      self.objects = objects
      self.writer = writer
      self.imageSize = imageSize
    }

    /// As ``Library/add(_:photos:progress:)``.
    public mutating func add(_ label: String, photos: some Sequence<Photo>) throws {
      try admit(label)
      try take(photos, as: label)
    }

    /// As ``Library/add(_:clip:progress:)``.
    public mutating func add(_ label: String, clip: Clip) throws {
      try admit(label)
      try take(clip.photos, as: label, seen: clip.seen)
    }

    /// As ``Library/ignore(photos:progress:)``.
    public mutating func ignore(photos: some Sequence<Photo>) throws {
      try take(photos, as: LibraryIndex.ignored)
    }

    /// As ``Library/ignore(clip:progress:)``.
    public mutating func ignore(clip: Clip) throws {
      try take(clip.photos, as: LibraryIndex.ignored, seen: clip.seen)
    }

    /// As ``Library/removeIgnored(at:progress:)``.
    public mutating func removeIgnored(at index: Int? = nil) throws {
      try objects.removeIgnored(at: index)
    }

    /// As ``Library/remove(_:progress:)``.
    public mutating func remove(_ label: String) throws { try objects.take(label) }

    /// As ``Library/removePhoto(of:at:progress:)``.
    public mutating func removePhoto(of label: String, at index: Int) throws {
      try objects.removePhoto(of: label, at: index)
    }

    /// As ``Library/rename(_:to:progress:)``.
    public mutating func rename(_ label: String, to newLabel: String) throws {
      try Labels.check(newLabel)
      var renamed = objects
      let photos = try renamed.take(label)
      guard renamed.updateValue(photos, forKey: newLabel) == nil else {
        throw EdgeCaseError.invalidInput(
          "The library already has an object called \(newLabel.debugDescription).")
      }
      objects = renamed
    }

    private func admit(_ label: String) throws {
      try Labels.check(label)
      let classes = objects.taught.count + (objects[label] == nil ? 1 : 0)
      try Limits.enforce("The library", has: classes, "objects", limit: Limits.classes)
    }

    private mutating func take(_ photos: some Sequence<Photo>, as label: String, seen: Int? = nil)
      throws
    {
      let (held, name) = (
        objects.values.map(\.count).reduce(0, +), label.isEmpty ? "ignored" : label
      )
      let added = try Context.map(photos, of: name, after: held, in: "The library") {
        [writer, imageSize] photo -> (stored: StoredPhoto, fault: AdviceCode?) in
        let pixels = try photo.keptFrame()
        let fault = Review.fault(of: Frame(pixels), box: photo.region, imageSize: imageSize)
        return (try writer.put(Photo(pixels).with(region: photo.region)), fault)
      }
      reviews.append(
        Review(
          label: label, seen: seen ?? added.count, first: objects.shown(label).count,
          files: added.map(\.stored.file), faults: added.map(\.fault)))
      objects[label, default: []] += added.map(\.stored)
    }
  }
}
