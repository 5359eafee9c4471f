import XCTest

@testable import EdgeCase

final class LibraryTests: XCTestCase {
  func testAnyEditsLeaveWhatAdaptingFromScratchGives() async throws {
    let (bundle, names) = (try await Fixtures.bundle(), ["a", "../b", "é", "e\u{301}", "🔑"])
    try await forSeeds(4) { random, note in
      let folder = try scratch()
      let library = try await Library(folder: folder, bundle: bundle)
      var expected: [String: [Int]] = [:]
      for _ in 0..<14 {
        let (label, other, number) = (random.pick(names), random.pick(names), random.int(0...2))
        var edit: () async throws -> Void = { try await library.remove(label) }
        var isValid = expected[label] != nil
        switch random.int(0...5) {
        case 0:
          expected[label] = nil
        case 1:
          edit = { try await library.rename(label, to: other) }
          isValid = isValid && (other == label || expected[other] == nil)
          if isValid, let seeds = expected.removeValue(forKey: label) { expected[other] = seeds }
        case 2:
          edit = { try await library.removePhoto(of: label, at: number) }
          isValid = number < expected[label, default: []].count
          if isValid { expected[label]?.remove(at: number) }
          if expected[label] == [] { expected[label] = nil }
        default:
          edit = { try await library.add(label, photos: Fixtures.noise(number)) }
          isValid = true
          expected[label, default: []].append(number)
        }
        if isValid { try await edit() } else { await assertThrows("InvalidInput", note, edit) }
        assertEqual(await library.profile?.photoCounts ?? [:], expected.mapValues(\.count), note)
        // The lock, the index, its spare, the profile and each distinct photo.
        let files = 3 + min(1, expected.count) + Set(expected.values.joined()).count
        XCTAssertEqual(try snapshot(folder).count, files, note)
      }
      // A rename keeps the gammas of the old order. With so few photos, an addition does not.
      try await library.add("last", photos: Fixtures.noise(9))
      expected["last"] = [9]
      let context = try expected.mapValues { try $0.flatMap { try Fixtures.noise($0) } }
      let fresh = try await bundle.adapt(context, options: AdaptationOptions(find: true))
      assertEqual(
        try await Library(folder: folder, bundle: bundle).profile?.data(), try fresh.data(), note)
    }
  }

  func testAnEmptyLibraryKnowsNothingAndIsPrivate() async throws {
    let folder = try scratch()
    let prediction = try await Library(folder: folder, bundle: Fixtures.bundle()).predict(
      Fixtures.noise(1)[0])
    XCTAssertEqual(prediction, Prediction(label: nil, distance: .infinity, scores: [:]))
    let mode = try FileManager.default.attributesOfItem(atPath: folder.path)[.posixPermissions]
    XCTAssertEqual((mode as? NSNumber)?.intValue, 0o700)
  }

  func testItSurvivesAChangeOfModelAndADamagedProfile() async throws {
    let (folder, other) = (
      try scratchCopy(of: "library"), try await Fixtures.bundle("other-bundle")
    )
    let counts = try Fixtures().classes().mapValues(\.count)
    func assertOpens(adapting: Bool) async throws {
      let steps = Recorder<Int>()
      let library = try await Library(folder: folder, bundle: other, codec: TurboJPEG()) {
        steps.record($0.done)
      }
      XCTAssertEqual(!steps.values.isEmpty, adapting)
      assertEqual(await library.profile?.photoCounts, counts)
    }
    try await assertOpens(adapting: true)
    try await assertOpens(adapting: false)
    try Data([1]).write(to: file(ending: ".profile", in: folder))
    try await assertOpens(adapting: true)
  }

  func testAFailedOrCancelledEditChangesNothing() async throws {
    let folder = try scratch()
    let library = try await Library(folder: folder, bundle: Fixtures.bundle())
    try await library.add("old", photos: Fixtures.noise(1))
    let (before, good) = (try snapshot(folder), try Fixtures.noise(2))

    let bad = Photo { _ in throw CocoaError(.fileReadCorruptFile) }
    await assertThrows("InvalidInput") { try await library.add("new", photos: good + [bad]) }
    await assertThrows("InvalidInput") { try await library.add("new", photos: []) }
    await assertThrows("InvalidInput") { try await library.rename("old", to: " ") }
    await assertThrows("LimitExceeded") {
      try await library.add("new", photos: Array(repeating: bad, count: Limits.photos))
    }
    let task = Task {
      try await library.add("new", photos: good) { progress in
        if progress.fraction == 1 { withUnsafeCurrentTask { $0?.cancel() } }
      }
    }
    await assertThrows("CancellationError") { try await task.value }
    XCTAssertEqual(try snapshot(folder), before)
    assertEqual(await library.labels, ["old"])
  }

  func testEveryFileIsPrivateWhateverTheFolderAndTheUmask() async throws {
    let (folder, mask) = (try scratch(), umask(0))
    defer { umask(mask) }
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
    let library = try await TaughtLibrary(in: folder).library
    try await library.add("c", photos: Fixtures.noise(4)) { _ in
      XCTAssertEqual(try? modes(in: folder), [0o600])
    }
    XCTAssertEqual(try modes(in: folder), [0o600])
  }

  func testASequenceMayReuseOneBuffer() async throws {
    let library = try await Library(folder: scratch(), bundle: Fixtures.bundle())
    try await library.add("a", photos: Fixtures.frames(1, 2, 3))
    assertEqual(
      try await library.photos(of: "a"),
      try [1, 2, 3].map { try GeneratedPhotos.pixels(seed: $0, side: 40) })
  }

  func testTheChecksumCoversTheSpacesInALabelAndNoOthers() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    try await taught.library.rename("b", to: #"\" red mug"#)
    let text = try String(contentsOf: taught.index, encoding: .utf8)
    try Data(text.replacingOccurrences(of: "\n", with: "\r\n\t ").utf8).write(to: taught.index)
    assertEqual(try await taught.reopen().labels, [#"\" red mug"#, "a"])
    try Data(text.replacingOccurrences(of: "red mug", with: "redmug").utf8).write(to: taught.index)
    await assertThrows("DamagedFile", saying: "checksum") { try await taught.reopen() }
  }

  private func file(ending suffix: String, in folder: URL) throws -> URL {
    folder.appendingPathComponent(
      try XCTUnwrap(snapshot(folder).keys.first { $0.hasSuffix(suffix) }))
  }
}
