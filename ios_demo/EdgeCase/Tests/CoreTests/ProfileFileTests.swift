import XCTest

@testable import EdgeCase

final class ProfileFileTests: XCTestCase {
  func testAnyLabelsSurviveAProfileAndAnIndexByteForByte() async throws {
    let pieces = [
      "a", "Z", " ", "\"", "\\", "/", "\n", "\r\n", "\0", "\u{7F}", "é", "e\u{301}", "\u{212B}",
      "\u{FEFF}", "\u{FB01}", "\u{FFFD}", "🔑", "\u{2028}", "鍵", "%s", Schema.unsealed,
    ]
    let (bundle, photos) = (try await Fixtures.bundle(), try Fixtures.noise(1))
    try await forSeeds(40) { random, note in
      let labels = Set(
        (0..<4).map { _ in (0..<random.int(1...4)).map { _ in random.pick(pieces) }.joined() + "x" }
      )
      let expected = labels.map { Array($0.utf8) }.sorted { $0.lexicographicallyPrecedes($1) }
      let head = random.pick(HeadName.allCases.filter { $0 != .linear })
      let profile = try await bundle.adapt(
        Dictionary(uniqueKeysWithValues: labels.map { ($0, photos) }),
        options: AdaptationOptions(head: head, passes: 1))
      let loaded = try await bundle.loadProfile(from: profile.data())
      XCTAssertEqual(loaded.labels.map { Array($0.utf8) }, expected, note)
      XCTAssertEqual(try loaded.data(), try profile.data(), note)
      assertEqual(try await loaded.predict(photos[0]), try await profile.predict(photos[0]), note)

      let stored = [StoredPhoto(file: "\(Schema.unsealed).ppm")]
      let objects = Dictionary(uniqueKeysWithValues: labels.map { ($0, stored) })
      let index = try LibraryIndex.schema.encodeFile(LibraryIndex(objects: objects, profile: nil))
      let read: LibraryIndex = try LibraryIndex.schema.decodeFile(index, source: "The index")
      XCTAssertEqual(Set(read.objects.keys.map { Array($0.utf8) }), Set(expected), note)
    }
  }

  func testLabelsThatAreEqualInNFCAreOne() async {
    await assertThrows("InvalidInput", saying: "twice") { try Labels.inOrder(["é", "e\u{301}"]) }
  }

  func testAnyChangedByteIsRefused() async throws {
    let bundle = try await Fixtures.bundle()
    let whole = try Data(contentsOf: Fixtures.url("profiles/linear.profile"))
    try await forSeeds(600) { random, note in
      var data = whole
      data[random.int(0...random.pick([1000, 1000, whole.count - 1]))] ^= UInt8(random.int(1...255))
      do {
        _ = try await bundle.loadProfile(from: data)
        XCTFail(note)
      } catch EdgeCaseError.damagedFile, EdgeCaseError.unsupportedVersion {}
    }
  }

  func testAWrongHeaderUnderAValidChecksumIsRefused() async throws {
    let bundle = try await Fixtures.bundle()
    let whole = try Data(contentsOf: Fixtures.url("profiles/cosine.profile"))
    let length = Int(whole.withUnsafeBytes { $0.loadUnaligned(as: UInt64.self) })
    var header = String(decoding: whole.dropFirst(8).prefix(length), as: UTF8.self)
    header.replaceSubrange(
      try XCTUnwrap(header.range(of: "[0-9a-f]{64}", options: .regularExpression)),
      with: Schema.unsealed)
    func load(_ header: String, extra: Data = Data()) async throws -> Profile {
      let data =
        withUnsafeBytes(of: UInt64(header.utf8.count)) { Data($0) } + Data(header.utf8)
        + whole.dropFirst(8 + length) + extra
      return try await bundle.loadProfile(from: Schema.seal(data, covering: data))
    }
    assertEqual(try await load(header).head, .cosine)
    await assertThrows("DamagedFile") { try await load(header, extra: Data([0])) }
    for (old, new) in [
      ("[0,", "[-4,"), ("[0,", "[0,0,"), ("[0,", "[\(Int.max),"), ("\"I32\"", "\"F32\""),
      ("\"shape\":[", "\"shape\":[\(Int.max),"), ("\"radii\"", "\"other\""),
    ] {
      await assertThrows("DamagedFile", new) {
        try await load(header.replacingOccurrences(of: old, with: new))
      }
    }
  }

  func testAnotherModelRefusesAProfile() async throws {
    await assertThrows("ModelMismatch") {
      try await Fixtures.bundle("other-bundle").loadProfile(
        from: Fixtures.url("profiles/cosine.profile"))
    }
  }

  func testSavingReplacesOnlyAProfile() async throws {
    let bundle = try await Fixtures.bundle()
    let profile = try await bundle.adapt(["a": Fixtures.noise(1)])
    let url = try scratch()
    try Data(contentsOf: Fixtures.url("profiles/cosine.profile")).prefix(2000).write(to: url)
    try await profile.save(to: url)
    XCTAssertEqual(try snapshot(url.deletingLastPathComponent()), ["scratch": try profile.data()])

    try Data("a letter".utf8).write(to: url)
    await assertThrows("InvalidInput", saying: "left alone") { try await profile.save(to: url) }
    XCTAssertEqual(try Data(contentsOf: url), Data("a letter".utf8))
    await assertThrows("StorageError") {
      try await profile.save(to: url.appendingPathComponent("below"))
    }
    await assertThrows("StorageError") {
      try await bundle.loadProfile(from: url.appendingPathExtension("absent"))
    }
    await assertThrows("InvalidInput", saying: "not a file URL") {
      try await bundle.loadProfile(from: XCTUnwrap(URL(string: "data:,profile")))
    }
  }

  /// The expected values are `hashlib`'s, at the lengths where the padding changes.
  func testHashes() {
    let expected = [
      0: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
      55: "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318",
      56: "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a",
      63: "7d3e74a05d7db15bce4ad9ec0658ea98e3f06eeecf16b4c6fff2da457ddc2f34",
      64: "ffe054fe7ae0cb6dc65c3af9b61d5209f439851db43d0ba5997337df154668eb",
      120: "2f3d335432c70b580af0e8e1b3674a7c020d683aa5f73aaaedfdc55af904c21c",
    ]
    for (count, digest) in expected {
      XCTAssertEqual(Sha256.of(Data(repeating: UInt8(ascii: "a"), count: count)), digest)
    }
  }
}
