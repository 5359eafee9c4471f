import ShimEngine
import XCTest

@testable import EdgeCase

/// The files in the repository's `tests/stored`, which earlier releases wrote.
final class StoredFilesTests: XCTestCase {
  private struct Expected: Decodable {
    struct Answer: Decodable { let label: String }

    let photoCounts: [String: Int]
    let profile: Fixtures.Result
    let library: Answer
  }

  func testAReleasedBundleAndProfileGiveTheAnswerThatTheyGave() async throws {
    let (bundle, expected) = (try await bundle(), try expected())
    let profile = try await bundle.loadProfile(from: released("me.profile"))
    let answer = try await profile.predict(query())
    XCTAssertEqual(profile.photoCounts, expected.photoCounts)
    XCTAssertEqual(answer.label, expected.profile.label)
    XCTAssertEqual(answer.known, expected.profile.known)
    assertClose([answer.distance], [expected.profile.distance], within: 1e-3)
    assertEqual(
      try await Reference(bundle.manifest, folder: released("bundle")).check(bundle).passed, true)
  }

  func testTheFirstManifestAndProfileStillRead() throws {
    let manifest = try Manifest(folder: Fixtures.stored("v1"))
    XCTAssertEqual(manifest.formats.map(\.engine), [.executorch, .coreml, .onnx])
    let store = LibraryStore(folder: Fixtures.stored("v1/library"))
    let data = try Data(contentsOf: store.url(XCTUnwrap(store.readIndex().profileFile)))
    XCTAssertEqual(
      try ProfileFile.decode(data, for: manifest, source: "v1").classifier.labels,
      ["blue square", "red ball"])
  }

  func testAReleasedLibraryIsMigratedOnceAndMadePrivate() async throws {
    let (store, bundle) = (try library(), try await bundle())
    XCTAssertNotEqual(try modes(in: store.folder), [0o600])
    try await assertWhole(Library(folder: store.folder, bundle: bundle))
    XCTAssertEqual(try store.readIndex().version, 2)
    XCTAssertEqual(try modes(in: store.folder), [0o600])
    try await assertWhole(
      Library(folder: store.folder, bundle: bundle) { _ in XCTFail("It adapted again.") })
  }

  func testAReleasedLibraryWithADamagedPhotoStillAnswers() async throws {
    let store = try library()
    try Data([1]).write(to: store.url(store.readIndex().objects.files(of: "red ball")[0]))
    let library = try await Library(folder: store.folder, bundle: bundle())
    assertEqual(try await library.predict(query()).label, try expected().library.label)
    XCTAssertEqual(try store.readIndex().version, 1)
  }

  func testAMigrationSurvivesAKill() async throws {
    let bundle = try await bundle()
    try await forSeeds(12) { random, note in
      let store = try library()
      // Some kills come in mid-adaptation, and the others wherever they land.
      let run = random.pick([["1"], ["5"], [], [], [], []])
      let (process, output) = try launch(
        "edit-until-killed", [released("bundle").path, store.folder.path] + run)
      XCTAssertFalse(output.availableData.isEmpty)
      if run.isEmpty {
        try await Task.sleep(for: .microseconds(random.int(0...15_000)))
        kill(process.processIdentifier, SIGKILL)
      }
      process.waitUntilExit()
      XCTAssertEqual(process.terminationStatus, SIGKILL, note)
      if !run.isEmpty { XCTAssertEqual(try store.readIndex().version, 1, note) }

      let library = try await Library(folder: store.folder, bundle: bundle)
      if await library.labels.contains("new") { try await library.remove("new") }
      try await assertWhole(library)
      let others = try Set(store.fileNames()).subtracting(store.readIndex().files)
      XCTAssertEqual(others.subtracting(["library.spare.json"]), [".lock", "library.json"], note)
    }
  }

  private func assertWhole(_ library: Library) async throws {
    let expected = try expected()
    assertEqual(await library.counts, expected.photoCounts)
    assertEqual(try await library.predict(query()).label, expected.library.label)
    for (label, count) in expected.photoCounts {
      assertEqual(try await library.photos(of: label).count, count)
    }
  }

  private func released(_ path: String) -> URL { Fixtures.stored("671300c/\(path)") }

  private func bundle() async throws -> ModelBundle {
    try await ModelBundle(folder: released("bundle"), engine: ShimEngine())
  }

  private func library() throws -> LibraryStore {
    let copy = try scratch()
    try FileManager.default.copyItem(at: released("library"), to: copy)
    return LibraryStore(folder: copy)
  }

  private func query() throws -> Photo {
    Photo(try Pixels(ppm: Data(contentsOf: released("query.ppm"))))
  }

  private func expected() throws -> Expected {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    return try decoder.decode(Expected.self, from: Data(contentsOf: released("expected.json")))
  }
}
