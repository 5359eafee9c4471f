import XCTest

@testable import EdgeCase

/// No photo is lost to a kill, a restored backup, damage or a disk that cannot be written.
final class LibraryRecoveryTests: XCTestCase {
  private let files = FileManager.default

  func testItSurvivesAKillInMidEdit() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let (folder, bundle) = (taught.folder, taught.bundle)
    let (before, arguments) = (
      try snapshot(folder), [try Fixtures.url("bundle").path, folder.path]
    )
    func reopen(after process: Process) async throws -> Library {
      process.waitUntilExit()
      XCTAssertEqual(process.terminationStatus, SIGKILL)
      return try await Library(folder: folder, bundle: bundle) { _ in XCTFail("It adapted again.") }
    }

    // Each of the four photos is run in the sample, and again to embed it.
    for run in [1, 8] {
      let (process, output) = try launch("edit-until-killed", arguments + ["\(run)"])
      _ = try output.readToEnd()
      XCTAssertEqual(try snapshot(folder).count, before.count + 1, "The new photo was written.")
      _ = try await reopen(after: process)
      XCTAssertEqual(try snapshot(folder), before)
    }

    // Wherever these kills land, the library must be as it was before or after an edit.
    try await forSeeds(12) { random, note in
      let (process, output) = try launch("edit-until-killed", arguments)
      XCTAssertFalse(output.availableData.isEmpty)
      try await Task.sleep(for: .microseconds(random.int(0...150_000)))
      kill(process.processIdentifier, SIGKILL)
      let library = try await reopen(after: process)
      if await library.labels == ["a", "b", "new"] { try await library.remove("new") }
      var after = try snapshot(folder)
      let spare = LibraryStore.spareName  // A kill may come while there is none.
      after[spare] = after[spare] ?? before[spare]
      XCTAssertEqual(after, before, note)
    }
  }

  func testARemovalThatStopsAtItsCommitIsUndoneOrCompleted() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let old = try snapshot(taught.folder)
    try await taught.library.remove("b")
    let new = try snapshot(taught.folder)
    for expected in [old, new] {
      let store = LibraryStore(folder: try scratch())
      for (name, data) in old.merging(new, uniquingKeysWith: { $1 }) where !name.hasSuffix("json") {
        let stays = old[name] != nil && new[name] != nil
        try Atomic.write(data, to: stays ? store.url(name) : store.pendingURL(name))
      }
      try expected["library.json"]?.write(to: store.url("library.json"))
      try Data("{".utf8).write(to: store.pendingURL("library.json"))
      _ = try await Library(folder: store.folder, bundle: taught.bundle) { _ in
        XCTFail("It adapted again.")
      }
      XCTAssertEqual(try snapshot(store.folder), expected.filter { $0.key != "library.spare.json" })
    }
  }

  func testOnlyItsOwnPendingFilesAreDeleted() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let hash = Schema.unsealed
    let kept = [
      ".x.partial", ".notes.pending", ".\(hash).txt.pending", "\(hash).ppm", "my.profile",
    ]
    for name in kept + [".\(hash).ppm.pending", ".library.spare.json.pending"] {
      try Data("mine".utf8).write(to: taught.store.url(name))
    }
    try await taught.reopen(dropDamaged: true, recover: true).remove("a")
    let left = try snapshot(taught.folder).filter { $0.value == Data("mine".utf8) }
    XCTAssertEqual(Set(left.keys), Set(kept))
  }

  func testPhotosThatARestoredIndexLacksStayAndCanBeRecovered() async throws {
    for opensFirst in [false, true] {
      let taught = try await TaughtLibrary(in: scratch())
      let backup = try Data(contentsOf: taught.index)
      try await taught.library.add("c", photos: Fixtures.noise(4, 5))
      try backup.write(to: taught.index)
      // Opening must adapt, and that commit rewrites the spare that knows the label.
      if opensFirst { assertEqual(try await taught.reopen().counts, TaughtLibrary.counts) }
      assertEqual(try await taught.reopen(recover: true).counts, ["a": 2, "b": 1, "c": 2])
    }
  }

  func testLaterPhotosFollowARenamedObjectAndARemovedOneLeavesNoTrace() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let backup = try Data(contentsOf: taught.index)
    try await taught.library.add("b", photos: Fixtures.noise(4))
    try await taught.library.add("c", photos: Fixtures.noise(5))
    try backup.write(to: taught.index)
    try await taught.reopen().rename("b", to: "tea cup")
    let renamed = try Data(contentsOf: taught.index)
    assertEqual(try await taught.reopen(recover: true).counts, ["a": 2, "c": 1, "tea cup": 2])

    let label = Data("tea cup".utf8)
    try renamed.write(to: taught.index)
    try label.write(to: taught.store.url(LibraryStore.damagedName))
    try await taught.reopen().remove("tea cup")
    let traces = try snapshot(taught.folder).filter { $0.value.range(of: label) != nil }
    XCTAssertEqual(traces.keys.sorted(), [])
    assertEqual(try await taught.reopen(recover: true).counts, ["a": 2, "c": 1, "Recovered": 1])
  }

  func testALostOrDamagedIndexIsRefusedUntilItIsRecovered() async throws {
    for (isLost, hasSpare) in [(true, true), (true, false), (false, true), (false, false)] {
      let taught = try await TaughtLibrary(in: scratch())
      let damaged = try Data(contentsOf: taught.index).prefix(200)
      for url in [taught.index, taught.store.url(".lock")] + (hasSpare ? [] : [taught.spare]) {
        try files.removeItem(at: url)
      }
      if !isLost { try damaged.write(to: taught.index) }
      let moving = try taught.photo(3)
      try files.moveItem(at: moving, to: taught.store.pendingURL(moving.lastPathComponent))

      let before = try snapshot(taught.folder)
      await assertThrows("DamagedFile", saying: "recover: true") {
        try await taught.reopen(dropDamaged: true)
      }
      XCTAssertEqual(try snapshot(taught.folder), before)

      _ = try await taught.reopen(recover: true)
      assertEqual(
        try await taught.reopen().counts, hasSpare ? TaughtLibrary.counts : ["Recovered": 3])
      XCTAssertEqual(try snapshot(taught.folder)["library.damaged.json"], isLost ? nil : damaged)
    }
  }

  func testALaterIndexAndAnotherFolderAreLeftAlone() async throws {
    let bundle = try await Fixtures.bundle()
    let (later, other) = (try scratchCopy(of: "extended/library-requires"), try scratch())
    try Atomic.write(Data("a letter".utf8), to: other.appendingPathComponent("letter.txt"))
    for (folder, error) in [(later, "UnsupportedVersion"), (other, "InvalidInput")] {
      let before = try snapshot(folder)
      await assertThrows(error) { try await Library(folder: folder, bundle: bundle, recover: true) }
      XCTAssertEqual(try snapshot(folder), before)
    }
  }

  func testDamagedPhotosAreSetAsideUntilTheyAreWhole() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let (first, third) = (try taught.photo(1), try taught.photo(3))
    let whole = try [first, third].map { try Data(contentsOf: $0) }
    try whole[0].prefix(100).write(to: first)
    try files.removeItem(at: third)
    await assertThrows("DamagedFile", saying: "dropDamaged") {
      try await taught.library.add("c", photos: Fixtures.noise(4))
    }
    let library = try await taught.reopen(dropDamaged: true)
    assertEqual(await library.counts, ["a": 1])
    assertEqual(try await library.photos(of: "a"), [try GeneratedPhotos.pixels(seed: 2, side: 40)])
    XCTAssertEqual(try Data(contentsOf: first), whole[0].prefix(100))

    try whole[1].write(to: third)
    assertEqual(try await taught.reopen().counts, ["a": 1, "b": 1])
    try await library.add("a", photos: Fixtures.noise(4))
    try whole[0].write(to: first)
    try await library.removePhoto(of: "a", at: 0)
    assertEqual(
      try await library.photos(of: "a"),
      try [1, 4].map { try GeneratedPhotos.pixels(seed: $0, side: 40) })
  }

  func testARemovalTakesItsDamagedPhotosWithIt() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    try Data([1]).write(to: taught.photo(3))
    try await taught.library.remove("b")
    try Data([1]).write(to: taught.photo(1))
    try await taught.reopen(dropDamaged: true).removePhoto(of: "a", at: 0)
    XCTAssertEqual(
      try snapshot(taught.folder).keys.sorted(), [".lock", "library.json", "library.spare.json"])
  }

  func testARemovalSucceedsOnAFullDisk() async throws {
    let disk = try smallDisk()
    let taught = try await TaughtLibrary(in: disk.appendingPathComponent("library"))
    func fill() {
      let filler = disk.appendingPathComponent(UUID().uuidString)
      XCTAssertThrowsError(try Atomic.writePrivateDraft(Data(count: 2 << 20), to: filler))
    }
    fill()
    let before = try snapshot(taught.folder)
    await assertThrows("StorageError") {
      try await taught.library.add("c", photos: Fixtures.noise(4))
    }
    XCTAssertEqual(try snapshot(taught.folder), before)

    try await taught.library.removePhoto(of: "a", at: 0)
    fill()
    try await taught.library.remove("b")
    XCTAssertEqual(try [1, 2, 3].map { try Disk.exists(taught.photo($0)) }, [false, true, false])
    assertEqual(await taught.library.counts, ["a": 1])

    try files.removeItem(at: taught.profile())
    fill()
    assertEqual(try await taught.reopen().counts, ["a": 1])
  }

  func testAReadOnlyLibraryAnswersAndRefusesEdits() async throws {
    let disk = try smallDisk()
    let taught = try await TaughtLibrary(in: disk.appendingPathComponent("library"))
    try files.removeItem(at: taught.store.url(".lock"))
    let moving = try taught.photo(3)
    try files.moveItem(at: moving, to: taught.store.pendingURL(moving.lastPathComponent))
    XCTAssertTrue(try succeeds("mount", "-o", "remount,ro", disk.path))

    for bundle in [taught.bundle, try await Fixtures.bundle("other-bundle")] {
      let library = try await Library(folder: taught.folder, bundle: bundle)
      assertEqual(try await library.predict(Fixtures.noise(3)[0]).label, "b")
      assertEqual(try await library.photos(of: "b").count, 1)
      await assertThrows("StorageError") { try await library.remove("b") }
    }
  }

  /// A real file system of 1 MiB.
  private func smallDisk() throws -> URL {
    let disk = try scratch()
    try Disk.createPrivateFolder(disk)
    let isMounted = try succeeds("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", disk.path)
    try XCTSkipUnless(isMounted, "This needs Linux, and the right to mount.")
    addTeardownBlock { XCTAssertTrue(try succeeds("umount", disk.path)) }
    return disk
  }
}

private func succeeds(_ command: String...) throws -> Bool {
  let process = try Process.run(URL(fileURLWithPath: "/usr/bin/env"), arguments: command)
  process.waitUntilExit()
  return process.terminationStatus == 0
}
