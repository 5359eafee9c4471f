import EdgeCase
import XCTest

/// The demo app without its views and camera. `AppModel` is a link to its sources.
///
/// Swift 6.0 on Linux runs a main-actor test only if its class is Sendable. This one has no state.
final class AppModelTests: XCTestCase, @unchecked Sendable {
  @MainActor
  func testTeachRecogniseRestartAndRemove() async throws {
    let (folder, fixtures) = (try scratch(), try Fixtures())
    var model = await Self.launch(folder)
    for (label, photos) in fixtures.classes() {
      model.lesson = ObjectsModel.Lesson(label: " \(label) ", photos: photos)
      await model.learn()
      XCTAssertNil(model.lesson)
    }

    model = await Self.launch(folder)
    let counts = Dictionary(uniqueKeysWithValues: model.objects.map { ($0.label, $0.photoCount) })
    XCTAssertEqual(counts, fixtures.classes().mapValues(\.count))
    let head = try Fixtures.manifest().defaults.head.rawValue
    for query in fixtures.queries {
      let (frames, photo) = (Recorder<Int>(), query.photoAtSize)
      await model.recognise { frames.record(0) <= 3 ? photo : nil }
      let expected = try XCTUnwrap(query.results?[head])
      XCTAssertEqual(model.answer, expected.known ? expected.label : nil)
    }

    await model.rename(model.objects[0].label, to: "kept")
    for object in model.objects where object.label != "kept" { await model.remove(object.label) }
    XCTAssertEqual(model.objects.map(\.label), ["kept"])
    XCTAssertNil(model.problem)
  }

  @MainActor
  func testALessonOutlivesAFailureAndDamageCanBeRepaired() async throws {
    let folder = try scratchCopy(of: "library")
    let model = await Self.launch(folder)
    let photo = try XCTUnwrap(snapshot(folder).keys.first { $0.hasSuffix(".ppm") })
    try FileManager.default.removeItem(at: folder.appendingPathComponent(photo))

    model.lesson = ObjectsModel.Lesson(label: "new", photos: try Fixtures.noise(1))
    await model.learn()
    XCTAssertEqual(model.problem?.isDamage, true)
    XCTAssertEqual(model.lesson?.photos.count, 1)

    await model.open(repair: true)
    await model.learn()
    XCTAssertTrue(model.objects.contains(ObjectsModel.Object(label: "new", photoCount: 1)))
  }

  @MainActor
  func testTheBenchmarkScreenWritesItsReportOrSaysWhyNot() async throws {
    let device = ScriptedDevice()
    let model = BenchmarkModel(
      folder: try Fixtures.url("bundle"), probe: device, writingTo: try scratch())
    await model.run(on: [device.engine], photoCounts: [2])
    guard case .finished(let report, let file) = model.state else {
      return XCTFail("\(model.state)")
    }
    XCTAssertEqual(try Data(contentsOf: file), try report.json())

    await model.run(on: [], photoCounts: [2])
    guard case .failed(let message) = model.state else { return XCTFail("\(model.state)") }
    XCTAssertEqual(message, "A benchmark needs an engine.")
  }

  @MainActor
  private static func launch(_ folder: URL) async -> ObjectsModel {
    let model = ObjectsModel(bundle: { try await Fixtures.bundle() }, folder: { folder })
    await model.open()
    XCTAssertTrue(model.canEdit)
    return model
  }
}
