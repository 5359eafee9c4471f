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
        // The lock, the index, the profile and each distinct photo.
        let files = 2 + min(1, expected.count) + Set(expected.values.joined()).count
        XCTAssertEqual(try snapshot(folder).count, files, note)
      }
      let context = try expected.mapValues { try $0.flatMap { try Fixtures.noise($0) } }
      let fresh = context.isEmpty ? nil : try await bundle.adapt(context)
      assertEqual(
        try await Library(folder: folder, bundle: bundle).profile?.data(), try fresh?.data(), note)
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
      let library = try await Library(folder: folder, bundle: other) { steps.record($0.done) }
      XCTAssertEqual(!steps.values.isEmpty, adapting)
      assertEqual(await library.profile?.photoCounts, counts)
    }
    try await assertOpens(adapting: true)
    try await assertOpens(adapting: false)
    try Data([1]).write(to: file(ending: ".profile", in: folder))
    try await assertOpens(adapting: true)
  }

  func testItSurvivesAKillInMidEdit() async throws {
    let (folder, bundle) = (try scratch(), try await Fixtures.bundle())
    try await Library(folder: folder, bundle: bundle).add("old", photos: Fixtures.noise(1))
    let (before, arguments) = (
      try snapshot(folder), [try Fixtures.url("bundle").path, folder.path]
    )
    func reopen(after process: Process) async throws -> Library {
      process.waitUntilExit()
      XCTAssertEqual(process.terminationStatus, SIGKILL)
      return try await Library(folder: folder, bundle: bundle) { _ in XCTFail("It adapted again.") }
    }

    for run in [1, 2 * bundle.manifest.defaults.passes] {
      let (process, output) = try launch("edit-until-killed", arguments + ["\(run)"])
      _ = try output.readToEnd()
      XCTAssertEqual(try snapshot(folder).count, before.count + 1, "The new photo was written.")
      try Data([1]).write(to: folder.appendingPathComponent(".draft.partial"))
      _ = try await reopen(after: process)
      XCTAssertEqual(try snapshot(folder), before)
    }

    // Wherever these kills land, the library must be as it was before or after an edit.
    try await forSeeds(8) { random, note in
      let (process, output) = try launch("edit-until-killed", arguments)
      XCTAssertFalse(output.availableData.isEmpty)
      try await Task.sleep(for: .microseconds(random.int(0...150_000)))
      kill(process.processIdentifier, SIGKILL)
      let library = try await reopen(after: process)
      if await library.labels == ["new", "old"] { try await library.remove("new") }
      XCTAssertEqual(try snapshot(folder), before, note)
    }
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

  func testEditsWaitTheirTurnWhileTheOldProfileAnswers() async throws {
    let (folder, bundle, photos) = (
      try scratch(), try await Fixtures.bundle(), try Fixtures.noise(1)
    )
    let first = try await Library(folder: folder, bundle: bundle)
    let second = try await Library(folder: folder, bundle: bundle)
    try await first.add("old", photos: photos)
    let edits = try await FolderLock.holding(folder.appendingPathComponent(".lock")) {
      let edits = zip(["a", "b", "c", "d"], [first, second, first, second]).map { label, library in
        Task { try await library.add(label, photos: photos) }
      }
      assertEqual(try await first.predict(photos[0]).scores, ["old": 1])
      edits[3].cancel()
      await assertThrows("CancellationError") { try await edits[3].value }
      return edits.prefix(3)
    }
    for edit in edits { try await edit.value }
    assertEqual(try await Library(folder: folder, bundle: bundle).labels, ["a", "b", "c", "old"])
  }

  func testADamagedPhotoIsAnErrorUntilItIsDropped() async throws {
    let (folder, bundle) = (try scratch(), try await Fixtures.bundle())
    let library = try await Library(folder: folder, bundle: bundle)
    try await library.add("a", photos: Fixtures.noise(1))
    let damaged = try file(ending: ".ppm", in: folder)
    try await library.add("a", photos: Fixtures.noise(2))
    try (Data(contentsOf: damaged).dropLast(2) + [1, 2]).write(to: damaged)
    await assertThrows("DamagedFile", saying: "dropDamaged") {
      try await library.rename("a", to: "b")
    }
    let repaired = try await Library(folder: folder, bundle: bundle, dropDamaged: true)
    assertEqual(try await repaired.photos(of: "a"), [try GeneratedPhotos.pixels(seed: 2, side: 40)])
  }

  func testItDeletesNothingWhenItCannotReadItsIndex() async throws {
    let (folder, bundle) = (try scratchCopy(of: "library"), try await Fixtures.bundle())
    let index = folder.appendingPathComponent("library.json")
    let text = try String(contentsOf: index, encoding: .utf8)
    for (contents, error) in [
      (text.replacingOccurrences(of: "mug", with: "jug"), "DamagedFile"),
      (text.replacingOccurrences(of: "version\": 1", with: "version\": 2"), "UnsupportedVersion"),
      (nil, "InvalidInput"),
    ] {
      try FileManager.default.removeItem(at: index)
      try contents?.write(to: index, atomically: false, encoding: .utf8)
      let before = try snapshot(folder)
      await assertThrows(error) {
        try await Library(folder: folder, bundle: bundle, dropDamaged: true)
      }
      XCTAssertEqual(try snapshot(folder), before)
    }
  }

  private func file(ending suffix: String, in folder: URL) throws -> URL {
    folder.appendingPathComponent(
      try XCTUnwrap(snapshot(folder).keys.first { $0.hasSuffix(suffix) }))
  }
}
