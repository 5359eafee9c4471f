import ShimEngine
import XCTest

@testable import EdgeCase

/// Swift against Python, with real inference on the same decoded pixels.
final class PythonParityTests: XCTestCase {
  func testPreprocessingIsEqualToTheBit() throws {
    let (fixtures, side) = (try Fixtures(), try Fixtures.manifest().imageSize)
    let entries = fixtures.context + fixtures.queries
    XCTAssertEqual(Set(entries.map(\.orientation)), Set(1...8))
    for entry in entries {
      XCTAssertTrue(
        try entry.photo.square(side: side).rgb == Fixtures.pixels(entry.atSize).bytes, entry.file)
      XCTAssertEqual(try entry.photo.square(side: side).isBlank, entry.blank, entry.file)
    }
  }

  func testAdaptingOnFullSizePhotosGivesPythonsAnswers() async throws {
    let (fixtures, bundle) = (try Fixtures(), try await Fixtures.bundle())
    let profile = try await bundle.adapt(fixtures.classes(\.photo))
    XCTAssertEqual(profile.head, bundle.manifest.defaults.head)
    try await assertAnswers(of: profile, to: \.photo)

    let stored = try ProfileFile.decode(profile.data(), for: bundle.manifest, source: "Swift's")
    XCTAssertNil(stored.passes)
    XCTAssertEqual(Sample.choose(stored.classifier.examples.classes), fixtures.sample)
    XCTAssertEqual(stored.classifier.views, fixtures.views)
  }

  func testTwoPassesGivePythonsAnswers() async throws {
    let profile = try await Fixtures.bundle().adapt(
      Fixtures().classes(), options: AdaptationOptions(passes: 2))
    try await assertAnswers(of: profile, twoPasses: true)
    try await profile.save(to: Fixtures.written("two-passes.profile"))
  }

  func testEmbeddingsGivePythonsViewsBoundaryAndHead() throws {
    let contexts = try Fixtures().embedded
    XCTAssertFalse(contexts.isEmpty)
    for context in contexts {
      let file = try TensorFile.decode(Data(contentsOf: Fixtures.url(context.file)))
      func values<Element: TensorElement>(_ name: String) throws -> [Element] {
        try file.tensors[name].map { try file.values(name, shape: $0.shape) } ?? []
      }
      func indices(_ name: String) throws -> [Int] { try (values(name) as [Int32]).map { Int($0) } }
      let length = try XCTUnwrap(file.tensors["embeddings"]?.shape.last)
      let photos = try Examples(
        embeddings: values("embeddings"), classes: indices("classes"), length: length)
      XCTAssertEqual(Sample.choose(photos.classes), context.sample, context.name)
      let views = try Views.group(photos, blank: indices("blank").map { $0 == 1 })
      XCTAssertEqual(views, try indices("views"), context.name)

      let distinct = Views.merged(photos, views: views)
      let boundary = try Boundary(
        views: distinct, rooms: Examples.rows(of: values("rooms"), length: length),
        settings: UnknownSettings(priorSpread: context.priorSpread))
      let head = try AffineHead(sharedMahalanobis: distinct)
      let fitted: [String: [Vector]] = [
        "class_means": distinct.meanRows(), "directions": boundary.directions,
        "radii": [boundary.radii], "head_weight": head.weights, "head_bias": [head.biases],
      ]
      for (name, rows) in fitted {
        let expected = Vector(widening: try values(name) as [Float])
        let tolerance = 1e-4 * expected.map(abs).reduce(1, max)
        assertClose(Array(rows.joined()), expected, within: tolerance, "\(name): \(context.name)")
      }
    }
  }

  func testEveryHeadIsFittedAsPythonFitsIt() async throws {
    let (fixtures, bundle) = (try Fixtures(), try await Fixtures.bundle())
    for head in HeadName.allCases {
      let profile = try await bundle.adapt(
        fixtures.classes(), options: AdaptationOptions(head: head))
      let pythons = try await bundle.loadProfile(
        from: Fixtures.url("profiles/\(head.rawValue).profile"))
      assertClose(profile.gammas, pythons.gammas, within: 1e-3)
      XCTAssertEqual(profile.labels, pythons.labels)
      XCTAssertEqual(profile.photoCounts, pythons.photoCounts)
      // The linear head's batches are random, and the two languages draw different ones.
      try await assertAnswers(of: profile, sameFit: head != .linear)
      if head != .linear {
        try await profile.save(to: Fixtures.written("\(head.rawValue).profile"))
      }
    }
  }

  func testPythonsProfilesGiveTheSameAnswers() async throws {
    let bundle = try await Fixtures.bundle()
    for head in HeadName.allCases {
      let profile = try await bundle.loadProfile(
        from: Fixtures.url("profiles/\(head.rawValue).profile"))
      XCTAssertEqual(profile.head, head)
      try await assertAnswers(of: profile)
    }
  }

  func testEveryAdapterAndPrecisionGivesPythonsGammasAndAnswer() async throws {
    let fixtures = try Fixtures()
    let variants = fixtures.variants.filter { $0.engine == "executorch" }
    XCTAssertEqual(Set(variants.map(\.precision)), [.fp32, .fp16, .int8])
    for python in variants {
      let note = "\(python.bundle) at \(python.precision)"
      let bundle = try await ModelBundle(
        folder: Fixtures.url(python.bundle), engine: ShimEngine(), precision: python.precision)
      let profile = try await bundle.adapt(fixtures.classes())
      let answer = try await profile.predict(fixtures.queries[0].photoAtSize)
      assertClose(profile.gammas, python.gammas, within: 5e-3, note)
      assertClose([answer.distance], [python.distance], within: 5e-3, note)
    }
  }

  func testDamagedFilesGetPythonsErrors() async throws {
    let (damaged, bundle) = (try Fixtures().damaged, try await Fixtures.bundle())
    XCTAssertEqual(Set(damaged.map(\.kind)), ["profile", "manifest"])
    let manifest = try scratch("manifest.json")
    for one in damaged {
      await assertThrows(one.error, one.file) {
        if one.kind == "profile" {
          return try await bundle.loadProfile(from: Fixtures.url(one.file))
        }
        try Data(contentsOf: Fixtures.url(one.file)).write(to: manifest)
        return try Manifest(folder: manifest.deletingLastPathComponent())
      }
    }
  }

  func testWhatALaterReleaseAddsIsPassedOverUnlessItIsRequired() async throws {
    let (fixtures, bundle) = (try Fixtures(), try await Fixtures.bundle())
    XCTAssertEqual(Set(fixtures.extended.map(\.kind)), ["bundle", "profile", "library"])
    func open(_ kind: String, _ path: String) async throws -> Profile? {
      switch kind {
      case "bundle": try await Fixtures.bundle(path).adapt(fixtures.classes())
      case "profile": try await bundle.loadProfile(from: Fixtures.url(path))
      default:
        try await Library(folder: scratchCopy(of: path), bundle: bundle) { _ in
          XCTFail("It adapted again.")
        }
        .profile
      }
    }
    let defaultProfile = "profiles/\(bundle.manifest.defaults.head.rawValue).profile"
    for one in fixtures.extended {
      if let error = one.error {
        await assertThrows(error, saying: one.feature, one.path) {
          try await open(one.kind, one.path) as Any
        }
      } else {
        let original = try await open(one.kind, one.kind == "profile" ? defaultProfile : one.kind)
        assertEqual(try await open(one.kind, one.path)?.data(), try XCTUnwrap(original).data())
      }
    }
  }

  func testALibraryStoresTheSameFramesAsPythons() async throws {
    let bundle = try await Fixtures.bundle()
    let (folder, lossless) = (try Fixtures.written("library"), try scratch())
    for (folder, codec) in [(folder, TurboJPEG()), (lossless, nil)] {
      try await Library(folder: folder, bundle: bundle, codec: codec).edit {
        for (label, photos) in try Fixtures().classes(\.photo) { try $0.add(label, photos: photos) }
      }
    }
    XCTAssertEqual(
      try LibraryStore(folder: lossless).readIndex().objects,
      try LibraryStore(folder: Fixtures.url("library-ppm")).readIndex().objects)
  }

  func testPythonsLibraryOpensWithoutAdapting() async throws {
    let library = try await Library(folder: scratchCopy(of: "library"), bundle: Fixtures.bundle()) {
      _ in
      XCTFail("It adapted again.")
    }
    assertEqual(await library.profile?.photoCounts, try Fixtures().classes().mapValues(\.count))
  }

  private func assertAnswers(
    of profile: Profile, to photo: (Fixtures.Entry) -> Photo = \.photoAtSize,
    sameFit: Bool = true, twoPasses: Bool = false
  ) async throws {
    // With other seeds, Python's own linear head moves a probability by 0.05.
    let tolerance = sameFit ? 0.01 : 0.1
    let queries = try Fixtures().queries
    XCTAssertFalse(queries.isEmpty)
    for query in queries {
      let expected = try XCTUnwrap(
        twoPasses ? query.twoPasses : query.results?[profile.head.rawValue])
      let found = try await profile.predict(photo(query))
      let note = "\(profile.head) on \(query.file)"
      // Another fit may choose differently between classes that Python's all but ties.
      let ranked = expected.scores.values.sorted(by: >)
      if sameFit || ranked[0] - ranked[1] > 2 * tolerance {
        XCTAssertEqual(found.label, expected.label, note)
      }
      if found.label == expected.label {
        XCTAssertEqual(found.known, expected.known, note)
        assertClose([found.distance], [expected.distance], within: 1e-3, note)
      }
      assertClose(
        profile.labels.map { found.scores[$0] ?? .nan },
        profile.labels.map { expected.scores[$0] ?? .nan }, within: tolerance, note)
    }
  }
}
