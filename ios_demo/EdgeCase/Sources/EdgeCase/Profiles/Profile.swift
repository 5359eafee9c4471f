import Foundation

/// What a bundle learned from one person's photos. It is immutable, and holds no pixels.
public struct Profile: Sendable {
  let contents: ProfileData

  private let bundle: ModelBundle
  private let ownFinder: Finder?

  init(_ contents: ProfileData, bundle: ModelBundle) {
    self.contents = contents
    self.bundle = bundle
    if let knowledge = contents.knowledge, let sizes = bundle.manifest.cellSizes {
      ownFinder = Finder(
        knowledge, labels: contents.classifier.labels, ignored: contents.ignoredCrops, sizes: sizes,
        bundle: bundle)
    } else {
      ownFinder = nil
    }
  }

  /// The classes, in the order of their UTF-8 bytes.
  public var labels: [String] { contents.classifier.labels }

  /// How many photos each class was learned from.
  public var photoCounts: [String: Int] {
    Dictionary(uniqueKeysWithValues: zip(labels, contents.classifier.examples.counts))
  }

  /// The modulation of every site, flat and in network order.
  public var gammas: [Float] { contents.gammas }

  public var head: HeadName { contents.classifier.headName }

  /// Whether it was adapted with ``AdaptationOptions/find``, and its bundle has the graph for that.
  public var canFind: Bool { ownFinder != nil }

  /// The embedding of `photo` under this profile's gammas.
  public func embed(_ photo: Photo) async throws -> [Float] {
    try await embed(photo.square(side: bundle.manifest.imageSize))
  }

  /// Which of the classes `photo` shows, if any.
  public func predict(_ photo: Photo) async throws -> Prediction {
    let square = try photo.square(side: bundle.manifest.imageSize)
    return contents.classifier.classify(
      try await embed(square), isBlank: square.isBlank, ignored: contents.ignored)
  }

  /// Every taught thing that is anywhere in `photo`, best first, each with its box.
  public func find(_ photo: Photo) async throws -> [Found] { try await finder().find(photo) }

  /// The file that ``save(to:)`` writes, which Python and Kotlin also read.
  public func data() throws -> Data { try ProfileFile.encode(contents) }

  /// Writes the profile atomically. It may replace an earlier profile, and nothing else.
  public func save(to url: URL) async throws {
    if Disk.exists(url), try !ProfileFile.isReplaceable(url) {
      throw EdgeCaseError.invalidInput(
        "\(url.path) exists and is not an edge-case profile, so it was left alone. "
          + "Choose another path, or remove it.")
    }
    try Atomic.write(data(), to: url)
  }

  /// What `find` and a ``Tracker`` run.
  func finder() throws -> Finder {
    if let ownFinder { return ownFinder }
    try bundle.manifest.cellSizesForFinding()
    throw EdgeCaseError.invalidInput(
      "This profile cannot find things. Adapt again with `AdaptationOptions(find: true)`.")
  }

  private func embed(_ square: Square) async throws -> [Float] {
    try await bundle.graphs.inference(image: square.planes, gammas: gammas)
  }
}
