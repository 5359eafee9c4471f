import XCTest

@testable import EdgeCase

/// A library keeps whole frames, finds in them, and computes only what is new.
final class LibraryFramesTests: XCTestCase {
  private struct Step: Decodable {
    struct Marked: Decodable {
      let file: String
      let box: [Double]?
    }

    struct Change: Decodable {
      let action: String
      let label: String
      let photos: [Marked]?
      let index: Int?
      let newLabel: String?
    }

    let edits: [Change]
    let calls: [String: Int]
    let profile: String
  }

  func testEditsRunPythonsGraphsAndGiveItsProfiles() async throws {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let steps = try decoder.decode(
      [Step].self, from: Data(contentsOf: Fixtures.url("edits/edits.json")))
    XCTAssertFalse(steps.isEmpty)
    let (counting, folder) = (try await CountingBundle(), try scratch())
    for step in steps {
      // Opened anew, so that each edit builds on what the last one stored.
      let library = try await Library(folder: folder, bundle: counting.bundle, codec: nil)
      let runs = try await counting.runs {
        try await library.edit { for change in step.edits { try Self.make(change, in: &$0) } }
      }
      let counts = Graph.allCases.map { graph in runs.filter { $0 == graph }.count }
      XCTAssertEqual(counts, Graph.allCases.map { step.calls[$0.rawValue] }, step.profile)

      let profile = await library.profile
      let ours = try TensorFile.decode(XCTUnwrap(profile).data())
      let pythons = try TensorFile.decode(Data(contentsOf: Fixtures.url(step.profile)))
      XCTAssertEqual(Set(ours.tensors.keys), Set(pythons.tensors.keys))
      for (name, tensor) in pythons.tensors {
        let note = "\(name) of \(step.profile)"
        if tensor.dtype == Float.dtype {
          let expected = try pythons.finite(name, shape: tensor.shape)
          let tolerance = 0.01 * expected.map(abs).reduce(0, max)
          assertClose(try ours.finite(name, shape: tensor.shape), expected, within: tolerance, note)
        } else {
          XCTAssertEqual(ours.tensors[name]?.bytes, tensor.bytes, note)
        }
      }
    }
  }

  func testALibraryFindsAndItsTrackerFollowsItsEdits() async throws {
    let (fixtures, bundle) = (try FindingFixtures(), try await Fixtures.bundle())
    let library = try await Library(folder: scratch(), bundle: bundle, codec: TurboJPEG())
    var tracker = Tracker(library)
    let frame = fixtures.clip[0]
    assertEqual(try await library.find(frame.photo) + tracker.update(frame.photo), [])

    try await library.edit {
      for (label, photos) in fixtures.classes { try $0.add(label, photos: photos) }
    }
    let label = try XCTUnwrap(frame.found?.first?.label)
    assertEqual(try await library.find(frame.photo).first?.label, label)
    assertEqual(try await tracker.update(frame.photo).first?.label, label)
    try await library.rename(label, to: "renamed")
    assertEqual(try await tracker.update(frame.photo).first?.label, "renamed")

    let marked = try XCTUnwrap(fixtures.context.first { $0.region != nil })
    let boxes = try await library.boxes(of: XCTUnwrap(marked.label))
    XCTAssertEqual(boxes.compactMap { $0 }.count, fixtures.classes[marked.label ?? ""]?.count)
    XCTAssertTrue(boxes.contains(marked.photo.region))
  }

  func testAnyFrameIsKeptWholeAndSmall() throws {
    let file = PhotoFile(codec: TurboJPEG())
    let noise = try GeneratedPhotos.pixels(seed: 1, side: 1000).bytes
    for (width, height) in [(640, 480), (1250, 800), (20_000, 3), (1, 1)] {
      let pixels = try Pixels(bytes: noise, width: width, height: height, orientation: .right)
      let (data, suffix) = try file.encode(Photo(pixels))
      XCTAssertLessThanOrEqual(data.count, PhotoFile.mostBytes)
      let kept = try file.decode(
        data, of: URL(fileURLWithPath: "photo.\(suffix)"), shortSide: PhotoFile.longestSide)
      XCTAssertEqual(kept.width, kept.height * height / width, accuracy: 1)
      XCTAssertLessThanOrEqual(kept.height, PhotoFile.longestSide)
    }
  }

  func testSeveralEditsAreAllOrNoneAndAFailedStepIsNone() async throws {
    let taught = try await TaughtLibrary(in: scratch())
    let before = try snapshot(taught.folder)
    await assertThrows("InvalidInput") {
      try await taught.library.edit {
        try $0.add("c", photos: Fixtures.noise(4))
        try $0.remove("a")
        try $0.remove("a")
      }
    }
    XCTAssertEqual(try snapshot(taught.folder), before)

    try await taught.library.edit {
      try? $0.rename("a", to: "b")
      try $0.add("c", photos: Fixtures.noise(4))
    }
    assertEqual(await taught.library.counts, ["a": 2, "b": 1, "c": 1])
  }

  func testJPEGsWithoutACodecAreRefusedAndNotSetAside() async throws {
    let folder = try scratchCopy(of: "library")
    let library = try await Library(
      folder: folder, bundle: Fixtures.bundle(), codec: nil, dropDamaged: true)
    assertEqual(await library.counts, try Fixtures().classes().mapValues(\.count))
    await assertThrows("InvalidInput", saying: "codec") {
      try await library.photos(of: library.labels[0])
    }
  }

  private static func make(_ change: Step.Change, in edit: inout Library.Edit) throws {
    switch change.action {
    case "add":
      let photos = try XCTUnwrap(change.photos).map {
        Photo(try Fixtures.pixels($0.file)).with(region: $0.box.map(Box.init(corners:)))
      }
      try edit.add(change.label, photos: photos)
    case "remove": try edit.remove(change.label)
    case "remove_photo": try edit.removePhoto(of: change.label, at: XCTUnwrap(change.index))
    default: try edit.rename(change.label, to: XCTUnwrap(change.newLabel))
    }
  }
}
