import Foundation

/// What a bundle learned from one person's photos. It is immutable, and holds no pixels.
public struct Profile: Sendable {
  private let contents: ProfileData
  private let bundle: ModelBundle

  init(_ contents: ProfileData, bundle: ModelBundle) {
    self.contents = contents
    self.bundle = bundle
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

  /// The embedding of `photo` under this profile's gammas.
  public func embed(_ photo: Photo) async throws -> [Float] {
    try await embed(photo.square(side: bundle.manifest.imageSize))
  }

  /// Which of the classes `photo` shows, if any.
  public func predict(_ photo: Photo) async throws -> Prediction {
    let square = try photo.square(side: bundle.manifest.imageSize)
    return contents.classifier.classify(try await embed(square), isBlank: square.isBlank)
  }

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

  private func embed(_ square: Square) async throws -> [Float] {
    try await bundle.graphs.inference(image: square.planes, gammas: gammas)
  }
}
