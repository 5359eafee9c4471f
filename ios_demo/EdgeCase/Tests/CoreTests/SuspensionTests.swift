import XCTest

@testable import EdgeCase

/// Stands in for iOS, whose time for an app in the background a test can end.
private struct System {
  let expiries = Recorder<@Sendable () -> Void>()
  let returns = Recorder<Void>()

  func expire() { expiries.values.last?() }

  func run(_ body: () async throws -> Void) async throws {
    let request: BackgroundTime.Request = { expire in
      expiries.record(expire)
      return { returns.record(()) }
    }
    try await BackgroundTime.$request.withValue(request, operation: body)
  }
}

final class SuspensionTests: XCTestCase {
  func testAnEditAsksForTimeAndGivesItBack() async throws {
    let (taught, system) = (try await TaughtLibrary(in: scratch()), System())
    try await system.run {
      try await taught.library.remove("b") { _ in
        XCTAssertEqual([system.expiries.values.count, system.returns.values.count], [1, 0])
      }
    }
    XCTAssertEqual(system.returns.values.count, 1)
    system.expire()  // Too late to concern the edit.
    XCTAssertEqual(system.returns.values.count, 1)
  }

  func testASuspendedEditHoldsNoLockAndThenFinishes() async throws {
    let (taught, system) = (try await TaughtLibrary(in: scratch()), System())
    let photos = try Fixtures.noise(4, 5).lazy.map { photo in
      XCTAssertEqual(try? self.isLocked(taught.folder), true)
      system.expire()
      XCTAssertEqual(try? self.isLocked(taught.folder), false)
      return photo
    }
    try await system.run { try await taught.library.add("c", photos: photos) }

    assertEqual(try await taught.reopen().counts, ["a": 2, "b": 1, "c": 2])
    XCTAssertEqual([system.expiries.values.count, system.returns.values.count], [3, 3])
  }

  func testAnEditYieldsToAProcessThatCameWhileItWasSuspended() async throws {
    let (taught, system) = (try await TaughtLibrary(in: scratch()), System())
    let theirs = taught.store.pendingURL(String(repeating: "0", count: 64) + ".ppm")
    let ours = taught.store.pendingURL(try taught.photo(4).lastPathComponent)
    await assertThrows("StorageError", saying: "suspended") {
      try await system.run {
        try await taught.library.add("c", photos: Fixtures.noise(4)) { _ in
          // As another process's edit begins: it settles, and stores a photo of its own.
          system.expire()
          try? FileManager.default.moveItem(at: ours, to: theirs)
        }
      }
    }
    XCTAssertTrue(Disk.exists(theirs))
    XCTAssertFalse(try self.isLocked(taught.folder))
    assertEqual(await taught.library.counts, TaughtLibrary.counts)

    try await taught.library.add("c", photos: Fixtures.noise(4))
    assertEqual(try await taught.reopen().labels, ["a", "b", "c"])
  }

  /// Whether another process would have to wait.
  private func isLocked(_ folder: URL) throws -> Bool {
    let (process, answer) = try tryLock(folder)
    if answer == "held" { kill(process.processIdentifier, SIGKILL) }
    process.waitUntilExit()
    return answer == "busy"
  }
}
