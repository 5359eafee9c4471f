import EdgeCase
import ShimEngine
import XCTest

/// The demo app without its views and camera. `AppModel` is a link to its sources.
///
/// Swift 6.0 on Linux runs a main-actor test only if its class is Sendable. This one has no state.
final class AppModelTests: XCTestCase, @unchecked Sendable {
  @MainActor
  func testTeachFindRestartAndRemove() async throws {
    let (folder, fixtures) = (try scratch(), try FindingFixtures())
    var model = await Self.launch(folder)
    for (label, photos) in fixtures.classes.sorted(by: { $0.key < $1.key }) {
      model.draft = Draft(label: " \(label) ", photos: photos)
      await model.learn()
      XCTAssertNil(model.draft)
    }

    model = await Self.launch(folder)
    let counts = Dictionary(uniqueKeysWithValues: model.objects.map { ($0.label, $0.photoCount) })
    XCTAssertEqual(counts, fixtures.classes.mapValues(\.count))
    let thumbnails = await [
      model.thumbnail(of: model.objects[0].label), model.thumbnail(of: model.objects[1].label),
    ]
    XCTAssertFalse(thumbnails.contains(nil) || thumbnails[0] == thumbnails[1])

    let (said, frame) = (Recorder<String>(), fixtures.clip[0])
    let (scene, thing) = (SceneModel { said.record($0) }, try XCTUnwrap(frame.found?.first))
    await scene.watch(model, frames: Self.camera(frame.photo, count: 3))
    XCTAssertEqual(scene.found.first?.label, thing.label)
    XCTAssertEqual([said.values.count, scene.pulses], [0, 0])

    scene.target = thing.label
    await scene.watch(model, frames: Self.camera(frame.photo, count: 1))
    var guide = Guide()
    let direction = guide.update(scene.found.first?.box, at: .zero).direction
    XCTAssertNotEqual(direction, .lost)
    XCTAssertEqual(said.values, [direction?.rawValue])
    XCTAssertEqual(scene.pulses, 1)

    await model.rename(thing.label, to: "kept")
    for object in model.objects where object.label != "kept" { await model.remove(object.label) }
    await scene.watch(model, frames: Self.camera(frame.photo, count: 1))
    XCTAssertNil(scene.target)
    XCTAssertEqual(model.objects.map(\.label), ["kept"])
    XCTAssertNil(model.problem)
  }

  @MainActor
  func testFilmingGivesSpokenAdviceAndALookAlikeCanBeRefused() async throws {
    let (said, photo) = (Recorder<String>(), try Self.ball())
    let model = await Self.launch(try scratch(), say: { said.record($0) })
    model.draft = Draft(label: "ball")
    await model.film(for: .seconds(3600), frames: Self.camera(photo, count: 25))
    XCTAssertEqual(model.draft?.photoCount, 1)
    await model.learn()
    XCTAssertEqual(said.values.last, model.outcome)
    XCTAssertEqual(model.outcome?.hasPrefix("Learned ball."), true)
    XCTAssertEqual(model.outcome?.contains(Advice(.sameView).sentence), true)

    let scene = SceneModel { _ in }
    let other = Photo(
      try Fixtures.pixels(XCTUnwrap(LessonTests.Expected().ignoring.queries.last).file))
    func names() async -> [String] {
      await scene.watch(model, frames: Self.camera(other, count: 1))
      return scene.names
    }
    assertEqual(await names(), ["ball"])
    model.draft = Draft(isNotMine: true, photos: [other])
    await model.learn()
    assertEqual(await names(), [])
    XCTAssertEqual([model.objects.count, model.ignoredCount], [1, 1])
    await model.stopIgnoring()
    assertEqual(await names(), ["ball"])
  }

  @MainActor
  func testADraftOutlivesAFailureAndDamageCanBeRepaired() async throws {
    let folder = try scratch()
    let taught = try await TaughtLibrary(in: folder)
    try FileManager.default.removeItem(at: taught.photo(1))
    let model = await Self.launch(folder)

    model.draft = Draft(label: "new", photos: try Fixtures.noise(4))
    await model.learn()
    XCTAssertEqual(model.problem?.isDamage, true)
    XCTAssertEqual(model.draft?.photoCount, 1)

    await model.open(repair: true)
    await model.learn()
    XCTAssertTrue(model.objects.contains(ObjectsModel.Object(label: "new", photoCount: 1)))
  }

  @MainActor
  func testTheSceneIsDroppedAtAnEngineErrorAndComesBack() async throws {
    let (seen, photo) = (Recorder<[String?]>(), try Self.ball())
    let engine = ShimEngine { _, _ in
      if seen.values.count == 2 { throw EdgeCaseError.engineFailure("It broke.") }
    }
    let model = await Self.launch(
      try scratch(), bundle: { try await Fixtures.bundle(engine: engine) })
    model.draft = Draft(label: "a", photos: [photo])
    await model.learn()

    let said = Recorder<String>()
    let scene = SceneModel { said.record($0) }
    scene.target = "a"
    await scene.watch(model, pauseAfterError: .zero) { @MainActor in
      seen.record([scene.found.first?.label, scene.problem]) < 4 ? photo : nil
    }
    let (none, known, failed): ([String?], [String?], [String?]) = (
      [nil, nil], ["a", nil], [nil, "It broke."]
    )
    XCTAssertEqual(seen.values, [none, known, failed, known])
    XCTAssertTrue(said.values.contains("It broke."))
    XCTAssertNil(model.problem)

    let frames = Recorder<Void>()
    let leaving = Task {
      await scene.watch(model) {
        if frames.record(()) == 2 { withUnsafeCurrentTask { $0?.cancel() } }
        return photo
      }
    }
    await leaving.value
    XCTAssertEqual([scene.found.first?.label, scene.problem], none)
  }

  @MainActor
  func testABundleThatCannotFindStillNamesWhatIsInTheMiddle() async throws {
    let model = await Self.launch(
      try scratch(),
      bundle: {
        try await ModelBundle(folder: Fixtures.stored("671300c/bundle"), engine: ShimEngine())
      })
    model.draft = Draft(label: "a", photos: [try Self.ball()])
    await model.learn()
    let scene = SceneModel { _ in }
    await scene.watch(model, frames: Self.camera(try Self.ball(), count: 3))
    XCTAssertEqual(scene.names, ["a"])
    XCTAssertEqual(scene.found, [])
  }

  func testTheGuideSaysWhereWithoutChatterAndPulsesFasterInTheMiddle() {
    func box(_ x: Double, _ y: Double, half: Double = 0.1) -> Box {
      Box(x0: x - half, y0: y - half, x1: x + half, y1: y + half)
    }
    let places: [(Box?, Guide.Direction)] = [
      (nil, .lost), (box(0.1, 0.3), .left), (box(0.9, 0.5), .right), (box(0.4, 0.1), .up),
      (box(0.5, 0.9), .down), (box(0.5, 0.5), .ahead), (box(0.5, 0.5, half: 0.4), .near),
    ]
    var (guide, now) = (Guide(), Duration.zero)
    for (place, direction) in places {
      XCTAssertEqual(guide.update(place, at: now).direction, direction)
      XCTAssertNil(guide.update(nil, at: now + Guide.pause / 2).direction)
      XCTAssertNil(guide.update(place, at: now + Guide.pause).direction)
      XCTAssertEqual(guide.update(place, at: now + Guide.reminder).direction, direction)
      now += Guide.reminder + Guide.pause
    }
    let pulses = [nil, box(0.1, 0.5), box(0.5, 0.5)].map { place in
      var guide = Guide()
      return (0..<100).filter { guide.update(place, at: .milliseconds(50 * $0)).pulse }.count
    }
    XCTAssertTrue(pulses[0] == 0 && pulses[1] > 0 && pulses[2] > 2 * pulses[1], "\(pulses)")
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
  private static func launch(
    _ folder: URL,
    bundle: @escaping @Sendable () async throws -> ModelBundle = { try await Fixtures.bundle() },
    say: @escaping @MainActor (String) -> Void = { _ in }
  ) async -> ObjectsModel {
    let model = ObjectsModel(bundle: bundle, folder: { folder }, say: say)
    await model.open()
    XCTAssertTrue(model.canEdit)
    return model
  }

  private static func camera(_ photo: Photo, count: Int) -> @Sendable () -> Photo? {
    let frames = Recorder<Void>()
    return { frames.record(()) <= count ? photo : nil }
  }

  private static func ball() throws -> Photo {
    Photo(try Fixtures.pixels(LessonTests.Expected().ignoring.queries[1].file))
  }
}
