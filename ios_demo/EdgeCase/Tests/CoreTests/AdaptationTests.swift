import ShimEngine
import XCTest

@testable import EdgeCase

final class AdaptationTests: XCTestCase {
  func testPhotosFedAsTakenGiveTheSameProfile() async throws {
    let (classes, bundle) = (try Fixtures().classes(), try await Fixtures.bundle())
    let context = try Context.ordered(classes)
    for options in [AdaptationOptions(), AdaptationOptions(passes: 2)] {
      let (photos, camera) = AsyncStream.makeStream(of: LabelledPhoto.self)
      let seen = Recorder<AdaptationProgress>()
      camera.yield(context[0])
      // Each photo is taken only once the one before it has been reported.
      let streamed = try await bundle.adapt(asTaken: photos, options: options) { progress in
        seen.record(progress)
        if progress.done < context.count {
          camera.yield(context[progress.done])
        } else {
          camera.finish()
        }
      }
      assertEqual(try streamed.data(), try await bundle.adapt(classes, options: options).data())
      let steps = seen.values.map(\.done)
      XCTAssertEqual(steps, Set(steps).sorted())
      XCTAssertEqual(seen.values.last?.fraction, 1)
    }
  }

  func testPhotosTakenInAnyOrderKeepTheirLabels() async throws {
    let (classes, bundle) = (try Fixtures().classes(), try await Fixtures.bundle())
    let (photos, camera) = AsyncStream.makeStream(of: LabelledPhoto.self)
    for photo in try Context.ordered(classes).reversed() { camera.yield(photo) }
    camera.finish()
    let profile = try await bundle.adapt(asTaken: photos, options: AdaptationOptions(passes: 1))
    XCTAssertEqual(profile.photoCounts, classes.mapValues(\.count))
    // What finds is in this order too, and is stored with these classes.
    let ordered = try Context.indexed(Context.ordered(classes).map(\.label)).classes
    XCTAssertEqual(profile.contents.classifier.examples.classes, ordered)
    for (label, photos) in classes {
      assertEqual(try await profile.predict(photos[0]).label, label)
    }
  }

  func testGammasMayDifferMoreWhereASampleLeavesClassesOut() {
    XCTAssertEqual([1, 12, 24].map(Earlier.tolerance(classes:)), [0.25, 0.25, 0.45])
  }

  func testASequenceMayReuseOneBuffer() async throws {
    let bundle = try await Fixtures.bundle()
    assertEqual(
      try await bundle.adapt(["a": Fixtures.frames(1, 2, 3), "b": Fixtures.frames(4, 5)]).data(),
      try await bundle.adapt(["a": Fixtures.noise(1, 2, 3), "b": Fixtures.noise(4, 5)]).data())
  }

  func testASequenceWithoutEndStopsAtTheLimit() async throws {
    let endless = sequence(first: try Fixtures.noise(1)[0]) { $0 }
    await assertThrows("LimitExceeded", saying: "10001") {
      try Context.map(endless, of: "a", after: 9_000, in: "The context") { $0 }
    }
  }

  func testOptionsAndProgress() async throws {
    let seen = Recorder<AdaptationProgress>()
    let profile = try await Fixtures.bundle().adapt(
      ["a": Fixtures.noise(1, 2)], options: AdaptationOptions(passes: 3, strength: 0)
    ) { seen.record($0) }
    XCTAssertEqual(seen.values, (1...6).map { AdaptationProgress(done: $0, total: 6) })
    XCTAssertEqual(Set(profile.gammas), [1])
  }

  func testCancellingStopsWithinOnePhoto() async throws {
    let (bundle, photos, seen) = (
      try await Fixtures.bundle(), try Fixtures.noise(1, 2, 3), Recorder<Int>()
    )
    let task = Task {
      try await bundle.adapt(["a": photos]) { progress in
        if seen.record(progress.done) == 2 { withUnsafeCurrentTask { $0?.cancel() } }
      }
    }
    await assertThrows("CancellationError") { try await task.value }
    XCTAssertEqual(seen.values, [1, 2])

    let (stream, camera) = AsyncStream.makeStream(of: LabelledPhoto.self)
    camera.yield(LabelledPhoto(label: "a", photo: photos[0]))
    let streaming = Task {
      try await bundle.adapt(asTaken: stream, options: AdaptationOptions(head: .cosine, passes: 1))
      { _ in
        withUnsafeCurrentTask { $0?.cancel() }
      }
    }
    await assertThrows("CancellationError") { try await streaming.value }
  }

  func testBadInputIsRefusedBeforeAnyPhotoIsOpened() async throws {
    let bundle = try await Fixtures.bundle()
    let photo = Photo { _ in throw EdgeCaseError.closed }
    for context in [
      [:], ["a": []], ["": [photo]], [" \n\u{A0}\u{1C}": [photo]], ["a": [photo], "b": []],
    ] {
      await assertThrows("InvalidInput") { try await bundle.adapt(context) }
    }
    for options in [
      AdaptationOptions(passes: 0), AdaptationOptions(passes: 101),
      AdaptationOptions(strength: 1.5), AdaptationOptions(strength: .nan),
    ] {
      await assertThrows("InvalidInput") {
        try await bundle.adapt(["a": [photo]], options: options)
      }
    }
    for context in [
      ["a": Array(repeating: photo, count: Limits.photos + 1)],
      [String(repeating: "é", count: 501): [photo]],
      Dictionary(uniqueKeysWithValues: (0...Limits.classes).map { ("\($0)", [photo]) }),
    ] {
      await assertThrows("LimitExceeded") { try await bundle.adapt(context) }
    }
  }

  func testAnEnginesFaultsAreRefused() async throws {
    let faults: [(String, ShimEngine.Observer)] = [
      ("'photo_means' is not finite", { _, outputs in outputs[1][0] = .nan }),
      ("'gammas' of the manifest's length", { _, outputs in outputs[0].removeLast() }),
      ("The context graph failed", { _, _ in throw CocoaError(.featureUnsupported) }),
    ]
    for (message, fault) in faults {
      await assertThrows("EngineFailure", saying: message) {
        try await Fixtures.bundle(engine: ShimEngine(observer: fault)).adapt([
          "a": Fixtures.noise(1)
        ])
      }
    }
  }

  func testTasksShareABundleAndItClosesUnderThem() async throws {
    let (bundle, photos) = (try await Fixtures.bundle(), try Fixtures.noise(1, 2, 3, 4))
    let profile = try await bundle.adapt(["a": [photos[0]], "b": [photos[1]]])
    var expected: [Prediction] = []
    for photo in photos { expected.append(try await profile.predict(photo)) }

    let (answers, sink) = AsyncStream.makeStream(of: Void.self)
    let tasks = zip(photos, expected).map { photo, answer in
      Task {
        for _ in 0..<100_000 {
          assertEqual(try await profile.predict(photo), answer)
          sink.yield()
        }
      }
    }
    for await _ in answers.prefix(40) {}
    await bundle.close()
    for task in tasks { await assertThrows("Closed") { try await task.value } }
  }
}
