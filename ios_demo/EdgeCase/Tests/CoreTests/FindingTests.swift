import ShimEngine
import XCTest

@testable import EdgeCase

/// Finding, against Python, with real inference on the same decoded pixels.
final class FindingTests: XCTestCase {
  func testFramesAreReducedAsPythonsAreToTheBit() throws {
    let cases = try FindingFixtures().pixels
    XCTAssertFalse(cases.isEmpty)
    for one in cases {
      let frame = Frame(try Fixtures.pixels(one.file))
      XCTAssertTrue(
        try frame.squashed(side: one.size).rgb == Fixtures.pixels(one.squashed).bytes, one.file)
      XCTAssertTrue(try frame.reduced() == Fixtures.pixels(one.reduced), one.file)
      for crop in one.crops {
        let (box, edges) = (Box(corners: crop.box), crop.window)
        XCTAssertEqual(
          box.window(width: frame.width, height: frame.height),
          Frame.Window(columns: edges[0]..<edges[2], rows: edges[1]..<edges[3]))
        XCTAssertTrue(
          try frame.cropped(box, side: one.size).rgb == Fixtures.pixels(crop.cropped).bytes,
          crop.cropped)
      }
    }
  }

  func testTheBestBoxIsPythonsEvenInATie() throws {
    let cases = try FindingFixtures().boxes
    XCTAssertEqual(cases.map { Cells.bestBox($0.gains).corners }, cases.map(\.box))
  }

  func testACropsDistancesArePythonsWithAnyRivalOrNone() throws {
    let cases = try FindingFixtures().matchers
    XCTAssertFalse(cases.isEmpty)
    for one in cases {
      let views = Examples(
        embeddings: Array(one.views.joined()), classes: one.classes, length: one.views[0].count)
      let turned = stride(from: 0, to: one.turned.count, by: Turns.count).map {
        Array(one.turned[$0..<$0 + Turns.count])
      }
      let matcher = Matcher(views: views, turned: turned)
      for crop in one.crops {
        let likenesses = matcher.likenesses(crop.details)
        let distances = likenesses.indices.map { matcher.distance(likenesses, to: $0) }
        assertClose(distances, crop.distances, within: 1e-4)
      }
    }
  }

  func testTeachingLearnsPythonsBoxesAndFindsWhatPythonFinds() async throws {
    let (fixtures, bundle) = (try FindingFixtures(), try await Fixtures.bundle())
    let steps = Recorder<AdaptationProgress>()
    let profile = try await bundle.adapt(fixtures.classes, options: AdaptationOptions(find: true)) {
      steps.record($0)
    }
    XCTAssertEqual(steps.values.map(\.done), steps.values.map(\.done).sorted())
    XCTAssertEqual(steps.values.last?.fraction, 1)

    let pythons = try await bundle.loadProfile(from: Fixtures.url(FindingFixtures.profile))
    let boxes = [profile, pythons].map { $0.contents.knowledge?.marks.flatMap(\.box.corners) ?? [] }
    XCTAssertEqual(boxes[0].count, 4 * fixtures.context.count)
    assertClose(boxes[0], boxes[1], within: 0.01)
    let reloaded = try await bundle.loadProfile(from: profile.data())
    for query in fixtures.queries {
      let found = try await profile.find(query.photo)
      assertSame(found, query.found, query.file)
      assertEqual(try await reloaded.find(query.photo), found)
    }
    try await profile.save(to: Fixtures.written(FindingFixtures.profile))
  }

  func testPythonsProfileTakesPythonsLooks() async throws {
    let (fixtures, counting) = (try FindingFixtures(), try await CountingBundle())
    let profile = try await counting.bundle.loadProfile(from: Fixtures.url(FindingFixtures.profile))
    let finder = try profile.finder()
    for query in fixtures.queries {
      let runs = try await counting.runs {
        assertSame(
          try await finder.candidates(in: finder.frame(query.photo)), query.candidates, query.file)
      }
      XCTAssertEqual(runs.count, query.forwards, query.file)
    }
    for marked in fixtures.regions {
      let answer = try await profile.predict(marked.photo)
      XCTAssertEqual(answer.label, marked.result?.label)
      assertClose([answer.distance], [marked.result?.distance ?? .nan], within: 1e-3)
    }
  }

  func testTheTrackerFollowsAClipAsPythonsDoes() async throws {
    let counting = try await CountingBundle()
    var tracker = Tracker(
      try await counting.bundle.loadProfile(from: Fixtures.url(FindingFixtures.profile)))
    for frame in try FindingFixtures().clip {
      let runs = try await counting.runs {
        assertSame(try await tracker.update(frame.photo), frame.found, frame.file)
      }
      XCTAssertEqual(runs.count, frame.forwards, frame.file)
    }
  }

  func testANewLabelWaitsWhileAnOldOneHoldsItsPlace() {
    let box = Box(x0: 0, y0: 0, x1: 0.5, y1: 0.5)
    var tracks = Tracker.Tracks()
    tracks.follow([Found(label: "a", distance: 0.5, box: box)])
    let labels = (0...Tracker.Rule.mostMisses).map { _ in
      tracks.follow([Found(label: "b", distance: 0.5, box: box)])
      return tracks.found.map(\.label)
    }
    XCTAssertEqual(labels, Array(repeating: ["a"], count: Tracker.Rule.mostMisses) + [["b"]])
  }

  func testASequenceThatReusesOneBufferKeepsItsWholeFrames() async throws {
    let (bundle, options) = (try await Fixtures.bundle(), AdaptationOptions(find: true))
    let held = try await bundle.adapt(["a": Fixtures.noise(1, 2)], options: options)
    let passing = try await bundle.adapt(["a": Fixtures.frames(1, 2)], options: options)
    XCTAssertEqual(try passing.data(), try held.data())
  }

  func testWhatCannotFindSaysWhy() async throws {
    let (bundle, photos) = (try await Fixtures.bundle(), try Fixtures.noise(1))
    let plain = try await bundle.adapt(["a": photos])
    XCTAssertFalse(plain.canFind)
    await assertThrows("InvalidInput", saying: "find: true") { try await plain.find(photos[0]) }

    let released = try await ModelBundle(
      folder: Fixtures.stored("671300c/bundle"), engine: ShimEngine())
    await assertThrows("EngineUnavailable", saying: "--no-find") {
      try await released.adapt(["a": photos], options: AdaptationOptions(find: true))
    }
    await assertThrows("EngineUnavailable", saying: "--no-find") {
      try await released.adapt(["a": photos]).find(photos[0])
    }
  }

  func testARegionMustBeInFractionsOfThePhoto() async throws {
    let photo = try Fixtures.noise(1)[0]
    let bad: [Vector] = [
      [0, 0, 40, 40], [0.5, 0, 0.5 + 1e-9, 1], [0, .nan, 1, 1], [-0.1, 0, 1, 1],
    ]
    for corners in bad {
      await assertThrows("InvalidInput", saying: "fractions") {
        try Photo(photo, region: Box(corners: corners))
      }
    }
    let speck = try Photo(photo, region: Box(x0: 0, y0: 0, x1: 1e-5, y1: 1e-5))
    let profile = try await Fixtures.bundle().adapt(
      ["a": [speck]], options: AdaptationOptions(find: true))
    assertEqual(try await Fixtures.bundle().loadProfile(from: profile.data()).canFind, true)
  }

  private func assertSame(_ found: [Found], _ pythons: [FindingFixtures.Thing]?, _ note: String) {
    XCTAssertEqual(found.map(\.label), pythons?.map(\.label), note)
    assertClose(found.flatMap(\.box.corners), pythons?.flatMap(\.box) ?? [], within: 0.01, note)
    assertClose(found.map(\.distance), pythons?.map(\.distance) ?? [], within: 0.01, note)
  }
}
