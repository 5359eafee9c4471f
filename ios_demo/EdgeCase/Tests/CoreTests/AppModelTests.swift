import EdgeCase
import ShimEngine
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
    let folder = try scratchCopy(of: "library-ppm")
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
  func testRecognitionDropsItsAnswerAtAnEngineErrorAndRecovers() async throws {
    let (folder, photos) = (try scratch(), try Fixtures.noise(1))
    let seen = Recorder<[String?]>()
    let engine = ShimEngine { _, _ in
      if seen.values.count == 4 { throw EdgeCaseError.engineFailure("It broke.") }
    }
    let model = ObjectsModel(
      bundle: { try await Fixtures.bundle(engine: engine) }, folder: { folder })
    await model.open()
    model.lesson = ObjectsModel.Lesson(label: "a", photos: photos)
    await model.learn()

    await model.recognise(pauseAfterError: .zero) { @MainActor in
      if seen.record([model.answer, model.recognitionProblem]) < 8 { return photos[0] }
      return nil
    }
    let (none, known, failed): ([String?], [String?], [String?]) = (
      [nil, nil], ["a", nil], [nil, "It broke."]
    )
    XCTAssertEqual(seen.values, [none, none, none, known, failed, none, none, known])
    XCTAssertNil(model.problem)

    let frames = Recorder<Void>()
    let leaving = Task {
      await model.recognise {
        if frames.record(()) == 4 { withUnsafeCurrentTask { $0?.cancel() } }
        return photos[0]
      }
    }
    await leaving.value
    XCTAssertEqual([model.answer, model.recognitionProblem], none)
  }

  @MainActor
  func testTheCameraStartsAgainAfterAFailureButNotAfterARefusal() async {
    let (camera, seen) = (CameraModel(restartPause: .zero), Recorder<CameraModel.State>())
    await camera.run { @MainActor in
      let starts = seen.record(camera.state)
      guard starts < 3 else { throw EdgeCaseError.invalidInput("Denied.") }
      let (states, sink) = AsyncStream.makeStream(of: CameraModel.State.self)
      sink.yield(.running)
      sink.yield(starts == 1 ? .failed("Reset.") : .interrupted)
      sink.finish()
      return states
    }
    XCTAssertEqual(seen.values, [.off, .failed("Reset."), .interrupted])
    XCTAssertEqual(camera.state, .failed("Denied."))

    await camera.run { throw CancellationError() }
    XCTAssertEqual(camera.state, .off)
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
