import XCTest

@testable import EdgeCase

/// Clips, advice and ignoring, against Python. `tests/sdk_lessons.py` describes the fixtures.
final class LessonTests: XCTestCase {
  struct Expected: Decodable {
    struct Judged: Decodable {
      let file: String
      let dark: Bool
      let sharpness: Double
      let fault: AdviceCode?
    }

    struct Chosen: Decodable {
      let frames: [Int]
      let kept: [Int]
    }

    struct Advised: Decodable {
      let name: String
      let file: String
      let advice: [Advice]
    }

    struct Query: Decodable {
      let file: String
      let prediction: Fixtures.Result
      let found: [String]
    }

    struct Ignoring: Decodable {
      let library: String
      let queries: [Query]
    }

    let frames: [Judged]
    let clips: [Chosen]
    let advice: [Advised]
    let ignoring: Ignoring

    init() throws {
      self = try JSONDecoder().decode(
        Self.self, from: Data(contentsOf: Fixtures.url("lessons/expected.json")))
    }
  }

  func testFramesAreJudgedAsPythonJudgesThem() throws {
    let (frames, size) = (try Expected().frames, try Fixtures.manifest().imageSize)
    XCTAssertEqual(Set(frames.map(\.fault)), [nil, .dark, .blurred, .tooSmall])
    for one in frames {
      let frame = Frame(try Fixtures.pixels(one.file))
      XCTAssertEqual(Quality(frame).isDark, one.dark, one.file)
      assertClose([Quality(frame).sharpness], [one.sharpness], within: 1e-4, one.file)
      XCTAssertEqual(Review.fault(of: frame, box: nil, imageSize: size), one.fault, one.file)
    }
  }

  func testAClipKeepsPythonsFramesAndHoldsFew() throws {
    let expected = try Expected()
    let pool = try expected.frames.map { Photo(try Fixtures.pixels($0.file)) }
    for one in expected.clips {
      var clip = Clip()
      for index in one.frames { try clip.offer(pool[index]) }
      XCTAssertEqual(clip.chosen.map(\.number), one.kept)
      XCTAssertLessThan(clip.held.count, 2 * Clip.mostKept)
    }
  }

  func testTheNearestPhotoDecidesWhetherAThingIsIgnored() {
    func at(_ distance: Double) -> Vector {
      let cosine = 1 - distance
      return [3 * cosine, 3 * (1 - cosine * cosine).squareRoot()]
    }
    let own = Examples(
      embeddings: [0.5, 0, 0.2].flatMap(at).map { Float($0) }, classes: [1, 0, 1], length: 2)
    func refused(_ index: Int) -> [Bool] {
      [0.1, 0.19, 0.21].map { own.refuse(at(0), as: index, ignored: [at($0)]) }
    }
    XCTAssertEqual(refused(0) + refused(1), [false, false, false, true, true, false])
  }

  func testAdviceIsPythons() throws {
    let cases = try Expected().advice
    XCTAssertFalse(cases.isEmpty)
    for one in cases {
      let file = try TensorFile.decode(Data(contentsOf: Fixtures.url(one.file)))
      func rows(_ name: String) throws -> [Vector] {
        let shape = try XCTUnwrap(file.tensors[name]).shape
        return Examples.rows(of: try file.finite(name, shape: shape), length: shape[1])
      }
      let embeddings = try rows("embeddings")
      func indices(_ name: String) throws -> [Int] {
        try (file.values(name, shape: [embeddings.count]) as [Int32]).map { Int($0) }
      }
      func examples(_ name: String) throws -> Examples {
        try Examples(
          embeddings: rows(name).joined().map { Float($0) }, classes: indices("classes"),
          length: embeddings[0].count)
      }
      var marks: [Mark]?
      if file.tensors["boxes"] != nil {
        let (boxes, objects, rests) = try (rows("boxes"), rows("prototypes"), rows("surroundings"))
        marks = boxes.indices.map {
          Mark(
            box: Box(corners: boxes[$0]), prototype: objects[$0].map(Float.init),
            surroundings: rests[$0].map(Float.init))
        }
      }
      let files = ["0", "1", "2", "3"]
      let evidence = try Evidence(
        labels: ["a", "b", "c"],
        rows: Dictionary(uniqueKeysWithValues: zip(files.map { ["a", $0] }, 0...)),
        wholes: examples("embeddings"), crops: marks.map { _ in try examples("crops") },
        views: indices("views"), marks: marks)
      let review = Review(
        label: "a", seen: 4, first: 0, files: files, faults: [nil, nil, nil, nil])
      XCTAssertEqual(review.lesson(evidence).advice, one.advice, one.name)
    }
  }

  func testALessonCountsItsPhotosAndDropsNone() async throws {
    let library = try await Library(
      folder: scratch(), bundle: Fixtures.bundle(), codec: TurboJPEG())
    let frames = try Expected().frames
    let (good, dark) = (Photo(try Fixtures.pixels(frames[0].file)), try XCTUnwrap(frames.last))
    var clip = Clip()
    await assertThrows("InvalidInput", saying: "no photos") { [clip] in
      try await library.add("a", clip: clip)
    }
    for _ in 0..<30 { try clip.offer(good) }
    let still = try await library.add("a", clip: clip)
    XCTAssertEqual([still.seen, still.kept, still.first], [30, 1, 0])
    XCTAssertTrue(still.advice.contains(Advice(.sameView)))

    let more = try await library.add("a", photos: [good, Photo(Fixtures.pixels(dark.file))])
    XCTAssertEqual([more.seen, more.kept, more.first], [2, 2, 1])
    XCTAssertEqual(more.advice.first, Advice(.dark, photos: [1]))
    assertEqual(await library.counts, ["a": 3])
  }

  func testIgnoredThingsAreRefusedAsPythonRefusesThem() async throws {
    let (expected, counting) = (try Expected().ignoring, try await CountingBundle())
    let pythons = try await Library(
      folder: scratchCopy(of: expected.library), bundle: counting.bundle
    ) {
      _ in XCTFail("It adapted again.")
    }
    let (mine, others) = try await (pythons.photos(of: "mine"), pythons.ignored())
    let folder = try scratch()
    let ours = try await Library(folder: folder, bundle: counting.bundle, codec: nil)
    try await ours.ignore(photos: others.map { Photo($0) })
    assertEqual(await ours.labels, [])
    try await ours.add("other name", photos: mine.map { Photo($0) })
    assertEqual(try await counting.runs { try await ours.rename("other name", to: "mine") }, [])

    for library in [pythons, try await Library(folder: folder, bundle: counting.bundle)] {
      assertEqual(await library.labels, ["mine"])
      for query in expected.queries {
        let photo = Photo(try Fixtures.pixels(query.file))
        let distance = try await library.predict(photo).distance
        assertClose([distance], [query.prediction.distance], within: 1e-2, query.file)
        assertEqual(try await library.find(photo).map(\.label), query.found, query.file)
      }
    }

    await assertThrows("InvalidInput") { try await ours.remove("") }
    await assertThrows("InvalidInput") { try await ours.removeIgnored(at: others.count) }
    try await ours.removeIgnored(at: 0)
    assertEqual(try await ours.ignored(), Array(others.dropFirst()))
    try await ours.removeIgnored()
    XCTAssertEqual(try snapshot(folder).keys.filter(LibraryStore.isPhoto).count, mine.count)
  }

  func testAVideoIsTurnedAsItsTrackSays() throws {
    let turns: [(a: Int, b: Int, c: Int, d: Int)] = [1, -1].flatMap { first in
      [1, -1].flatMap { second in [(first, 0, 0, second), (0, first, second, 0)] }
    }
    for turn in turns {
      let orientation = Orientation(
        a: Double(turn.a), b: Double(turn.b), c: Double(turn.c), d: Double(turn.d))
      let bytes = (0..<12).map { UInt8($0 / 3) }
      let frame = Frame(try Pixels(bytes: bytes, width: 2, height: 2, orientation: orientation))
      for pixel in 0..<4 {
        let (x, y) = (pixel % 2 * 2 - 1, pixel / 2 * 2 - 1)
        let (across, down): (Int, Int) = (turn.a * x + turn.c * y, turn.b * x + turn.d * y)
        XCTAssertEqual(frame.green(x: (across + 1) / 2, y: (down + 1) / 2), UInt8(pixel), "\(turn)")
      }
    }
  }
}
