extension Library {
  /// The changes inside one ``Library/edit(progress:_:)``. Each builds on the one before, and one
  /// that throws changes nothing.
  public struct Edit: ~Copyable {
    private(set) var objects: LibraryIndex.Objects
    private let writer: LibraryWriter

    init(_ objects: LibraryIndex.Objects, writer: LibraryWriter) {
      self.objects = objects
      self.writer = writer
    }

    /// As ``Library/add(_:photos:progress:)``.
    public mutating func add(_ label: String, photos: some Sequence<Photo>) throws {
      try Labels.check(label)
      let classes = objects.count + (objects[label] == nil ? 1 : 0)
      try Limits.enforce("The library", has: classes, "objects", limit: Limits.classes)
      let held = objects.values.map(\.count).reduce(0, +)
      let added = try Context.map(photos, of: label, after: held, in: "The library", writer.put)
      objects[label, default: []] += added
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
  }
}
