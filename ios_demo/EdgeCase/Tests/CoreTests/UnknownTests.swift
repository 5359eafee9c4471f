import XCTest

@testable import EdgeCase

/// How the photos were taken must not decide what is known.
final class UnknownTests: XCTestCase {
  private static let length = 48

  func testCopiesAndABurstChangeNoAnswer() async throws {
    try await forSeeds(20) { random, note in
      let things = (0..<4).map { _ in Self.direction(&random) }
      let shots = random.int(1...3)
      let taught = things.dropLast().map { Self.photos(shots, around: $0, &random) }
      var burst = taught
      burst[0] += Self.photos(30, around: taught[0][0], spread: 0.02, &random)
      let plain = try Self.fit(taught)
      let queries = things.flatMap { Self.photos(5, around: $0, &random) }
      for context in [taught.map { $0 + $0 }, burst] {
        let classifier = try Self.fit(context)
        XCTAssertEqual(Set(classifier.views).count, 3 * shots, note)
        assertClose(
          queries.map { classifier.classify($0.map(Float.init)).distance },
          queries.map { plain.classify($0.map(Float.init)).distance }, within: 0.05, note)
      }
    }
  }

  func testALargeClassTakesNeitherSmallOnesNorStrangers() async throws {
    try await forSeeds(10) { random, note in
      let things = (0..<5).map { _ in Self.direction(&random) }
      let classifier = try Self.fit(
        zip([200, 2, 2, 2], things).map { Self.photos($0, around: $1, &random) })
      XCTAssertGreaterThan(Set(classifier.views).count, 100, note)
      for (thing, label) in zip(things, ["0", "1", "2", "3", nil]) {
        let answers = Self.photos(20, around: thing, &random).map {
          classifier.classify($0.map(Float.init)).knownLabel
        }
        XCTAssertGreaterThanOrEqual(answers.filter { $0 == label }.count, 19, note)
      }
    }
  }

  func testABurstHasNoMoreSayInTheGammasThanOnePhoto() async throws {
    let (bundle, photos) = (try await Fixtures.bundle(), try Fixtures().context.map(\.photoAtSize))
    let (first, last) = (photos[0], photos[photos.count - 1])
    let plain = try await bundle.adapt(["a": [first], "b": [last]])
    let burst = ["a": Array(repeating: first, count: 30), "b": [last]]
    func shift(_ options: AdaptationOptions) async throws -> Double {
      let (taken, camera) = AsyncStream.makeStream(of: LabelledPhoto.self)
      for photo in try Context.ordered(burst) { camera.yield(photo) }
      camera.finish()
      let gammas = try await bundle.adapt(asTaken: taken, options: options).gammas
      return Vector(widening: gammas).minus(Vector(widening: plain.gammas)).length
    }
    let (sampled, whole) = (try await shift(.init()), try await shift(.init(passes: 2)))
    XCTAssertLessThan(sampled, whole / 2)
  }

  func testABlankPhotoTeachesNothingAndIsNeverKnown() async throws {
    let (bundle, photos) = (try await Fixtures.bundle(), try Fixtures.noise(1, 2, 3))
    let black = try Self.square { _, _ in 0 }.photo()
    let plain = try await bundle.adapt(["a": [photos[0]], "b": [photos[1]]])
    let covered = try await bundle.adapt(["a": [photos[0], black], "b": [photos[1]]])
    assertEqual(try await covered.predict(photos[2]), try await plain.predict(photos[2]))
    for options in [AdaptationOptions(), AdaptationOptions(passes: 1)] {
      let profile = try await bundle.adapt(["a": [black]], options: options)
      assertEqual(try await profile.predict(black).known, false)
    }
  }

  func testBlankIsOneColourUnderNoise() {
    XCTAssertTrue(Self.square { _, _ in 255 }.isBlank)
    XCTAssertTrue(Self.square { row, column in (row + column) % 2 * 60 }.isBlank)
    XCTAssertTrue(Self.square { row, _ in row < 32 ? 0 : 20 }.isBlank)
    XCTAssertFalse(Self.square { row, column in row < 32 ? 0 : 20 + column % 2 }.isBlank)
    XCTAssertFalse(Self.square { row, column in row < 4 && column < 4 ? 200 : 0 }.isBlank)
  }

  private static func square(_ grey: (_ row: Int, _ column: Int) -> Int) -> Square {
    Square(side: 64, rgb: (0..<64 * 64 * 3).map { UInt8(grey($0 / 3 / 64, $0 / 3 % 64)) })
  }

  private static func direction(_ random: inout SplitMix64) -> Vector {
    (0..<length).map { _ in Double.random(in: -1...1, using: &random) }.unit
  }

  private static func photos(
    _ count: Int, around centre: Vector, spread: Double = 0.6, _ random: inout SplitMix64
  ) -> [Vector] {
    (0..<count).map { _ in centre.minus(direction(&random).scaled(by: spread)) }
  }

  private static func fit(_ classes: [[Vector]]) throws -> Classifier {
    let photos = Examples(
      embeddings: classes.joined().joined().map(Float.init),
      classes: classes.indices.flatMap { Array(repeating: $0, count: classes[$0].count) },
      length: length)
    return try Classifier(
      fitting: .mahalanobisShared, labels: classes.indices.map { "\($0)" }, photos: photos,
      blank: photos.classes.map { _ in false }, defaults: Fixtures.manifest().defaults,
      background: Background(embeddings: []))
  }
}
