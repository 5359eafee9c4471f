import XCTest

@testable import EdgeCase

/// Several libraries, tasks and processes on one folder.
final class LibrarySharingTests: XCTestCase {
  func testEditsWaitTheirTurnWhileTheOldProfileAnswers() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let link = try scratch()
    try FileManager.default.createSymbolicLink(at: link, withDestinationURL: taught.folder)
    let (first, second) = (taught.library, try await Library(folder: link, bundle: taught.bundle))
    let (photos, lock) = (try Fixtures.noise(3), try await FolderLock(taught.folder))
    let edits = zip(["c", "d", "e", "f"], [first, second, first, second]).map { label, library in
      Task { try await library.add(label, photos: photos) }
    }
    assertEqual(try await first.predict(photos[0]).label, "b")
    assertEqual(try await second.photos(of: "a").count, 2)
    edits[3].cancel()
    await assertThrows("CancellationError") { try await edits[3].value }
    assertEqual(try tryLock(taught.folder).answer, "busy", "A waiting task must not drop the lock.")
    lock.release()
    for edit in edits.prefix(3) { _ = try await edit.value }
    assertEqual(await first.labels, ["a", "b", "c", "d", "e"])
  }

  func testAnotherProcesssRecordLockHoldsOffAnEditAndAnOpening() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let (holder, answer) = try tryLock(taught.folder)
    XCTAssertEqual(answer, "held")
    // The other process is in mid-edit.
    let pending = taught.store.pendingURL("\(Schema.unsealed).ppm")
    try Data([1]).write(to: pending)

    let (library, before) = (taught.library, try snapshot(taught.folder))
    for waiting in [Task { try await library.remove("b") }, Task { _ = try await taught.reopen() }]
    {
      try await Task.sleep(for: .milliseconds(100))
      waiting.cancel()
      await assertThrows("CancellationError") { try await waiting.value }
    }
    XCTAssertEqual(try snapshot(taught.folder), before)

    let removal = Task { try await library.remove("b") }
    kill(holder.processIdentifier, SIGKILL)
    try await removal.value
    XCTAssertFalse(Disk.exists(pending))
  }

  func testEveryLibraryOnAFolderForgetsARemovedObject() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let other = try await Library(folder: taught.folder, bundle: Fixtures.bundle("other-bundle"))
    let (same, photo) = (try await taught.reopen(), try Fixtures.noise(3)[0])
    for library in [same, other] { assertEqual(try await library.predict(photo).label, "b") }

    try await taught.library.remove("b")
    let (before, lock) = (try snapshot(taught.folder), try await FolderLock(taught.folder))
    defer { lock.release() }
    for library in [same, other] {
      assertEqual(try await library.predict(photo).scores, ["a": 1])
      assertEqual(await library.labels, ["a"])
    }
    XCTAssertEqual(try snapshot(taught.folder), before)

    try FileManager.default.removeItem(at: taught.index)
    await assertThrows("DamagedFile") { try await same.predict(photo) }
  }

  func testReadersSeeAWholeCommitWhileAnotherProcessEdits() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let (process, _) = try launch(
      "edit-until-killed", [Fixtures.url("bundle").path, taught.folder.path])
    defer {
      kill(process.processIdentifier, SIGKILL)
      process.waitUntilExit()
    }
    var (changes, last) = (0, ["a", "b"])
    while changes < 10, process.isRunning {
      let labels = try await taught.library.predict(Fixtures.noise(1)[0]).scores.keys.sorted()
      XCTAssertTrue([["a", "b"], ["a", "b", "new"]].contains(labels), "\(labels)")
      do {
        assertEqual(try await taught.library.photos(of: "new").count, 1)
      } catch EdgeCaseError.invalidInput {}
      (changes, last) = (changes + (labels == last ? 0 : 1), labels)
    }
    XCTAssertEqual(changes, 10)
  }
}
