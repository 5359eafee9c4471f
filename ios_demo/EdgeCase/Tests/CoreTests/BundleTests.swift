import ShimEngine
import XCTest

@testable import EdgeCase

/// Takes and gives its tensors in reverse order, after an output that this release does not know.
private struct ReversedEngine: Engine {
  struct Reversed: LoadedGraphs {
    let graphs: any LoadedGraphs

    func run(_ graph: Graph, inputs: [[Float]]) throws -> [[Float]] {
      try [[.nan]] + graphs.run(graph, inputs: inputs.reversed()).reversed()
    }
  }

  let name = EngineName.executorch
  let version = "1"

  func load(_ files: ModelFiles) async throws -> sending any LoadedGraphs {
    let plain = try ModelFiles(
      verifying: files.format, of: Fixtures.manifest(), in: Fixtures.url("bundle"))
    return Reversed(graphs: try await ShimEngine().load(plain))
  }
}

final class BundleTests: XCTestCase {
  func testALoadedBundleNoLongerDependsOnItsFolder() async throws {
    func copies() throws -> Set<String> {
      let all = try FileManager.default.contentsOfDirectory(atPath: NSTemporaryDirectory())
      return Set(all.filter { $0.hasPrefix("edge-case-") })
    }
    let (folder, before) = (try scratchCopy(of: "bundle"), try copies())
    let bundle = try await ModelBundle(folder: folder, engine: ShimEngine())
    XCTAssertEqual(try copies(), before, "A kill would now leave the private copy behind.")

    let expected = try await answer(of: Fixtures.bundle())
    let model = try FileHandle(forUpdating: folder.appendingPathComponent("model.pte"))
    try model.write(contentsOf: Data(count: bundle.format.files[0].bytes))
    assertEqual(try await answer(of: bundle), expected)
    try model.truncate(atOffset: 0)
    try FileManager.default.removeItem(at: folder)
    assertEqual(try await answer(of: bundle), expected)
  }

  func testACopyWithOneFormatsFilesLoads() async throws {
    let variants = try Fixtures().variants.filter { $0.engine == "executorch" }
    let several = Dictionary(grouping: variants, by: \.bundle).values.first { $0.count > 1 }
    let kept = try XCTUnwrap(several?.last)
    let folder = try scratchCopy(of: kept.bundle)
    let manifest = try Manifest(folder: folder)
    let others = manifest.formats.filter {
      $0.engine != .executorch || $0.precision != kept.precision
    }
    for file in others.flatMap(\.files) + [manifest.reference] {
      try FileManager.default.removeItem(at: folder.appendingPathComponent(file.path))
    }
    let bundle = try await ModelBundle(folder: folder, engine: ShimEngine())
    XCTAssertEqual(bundle.format.precision, kept.precision)
  }

  func testTensorsAreFoundByName() async throws {
    let folder = try scratchCopy(of: "bundle")
    let url = folder.appendingPathComponent("manifest.json")
    var manifest = try XCTUnwrap(
      JSONSerialization.jsonObject(with: Data(contentsOf: url)) as? [String: Any])
    let later: Any = ["name": "later", "shape": "any"]
    manifest["graphs"] = (manifest["graphs"] as? [String: [String: [Any]]])?.mapValues {
      graph -> [String: [Any]] in
      let reversed = graph.mapValues { Array($0.reversed()) }
      return reversed.merging(["outputs": [later]]) { $1 + $0 }
    }
    manifest["checksum"] = Schema.unsealed
    try Schema.sealFile(JSONSerialization.data(withJSONObject: manifest)).write(to: url)

    let bundle = try await ModelBundle(folder: folder, engine: ReversedEngine())
    assertEqual(try await answer(of: bundle), try await answer(of: Fixtures.bundle()))
    assertEqual(try await Reference(bundle.manifest, folder: folder).check(bundle).passed, true)
  }

  func testAChangedOrMissingModelFileNeverReachesTheEngine() async throws {
    let folder = try scratchCopy(of: "bundle")
    let model = folder.appendingPathComponent("model.pte")
    var data = try Data(contentsOf: model)
    data[data.count / 2] ^= 1
    for (contents, message) in [
      (data, "altered"), (data.dropLast(), "bytes, not"), (nil, "missing"),
    ] {
      try FileManager.default.removeItem(at: model)
      try contents?.write(to: model)
      await assertThrows("DamagedFile", saying: message) {
        try await ModelBundle(folder: folder, engine: ShimEngine())
      }
    }
  }

  func testAChangedOrMissingBackgroundIsRefused() async throws {
    let folder = try scratchCopy(of: "bundle")
    let file = try XCTUnwrap(Manifest(folder: folder).background)
    let url = folder.appendingPathComponent(file.path)
    for (contents, message) in [(Data(count: file.bytes), "altered"), (nil, "missing")] {
      try FileManager.default.removeItem(at: url)
      try contents?.write(to: url)
      await assertThrows("DamagedFile", saying: message) {
        try await ModelBundle(folder: folder, engine: ShimEngine())
      }
    }
  }

  func testWhatABundleLacksIsNamed() async throws {
    await assertThrows("InvalidInput", saying: "not a bundle") { try Manifest(folder: scratch()) }
    await assertThrows("EngineUnavailable", saying: "no executorch int8") {
      try await ModelBundle(folder: Fixtures.url("bundle"), engine: ShimEngine(), precision: .int8)
    }
  }

  func testTheFirstFormatOfAnEngineIsTakenUnlessAnotherIsAsked() throws {
    let manifest = try rewritten(#""engine": "executorch""#, #""engine": "coreml""#)
    XCTAssertEqual(try manifest.format(for: .coreml).precision, .fp32)
    XCTAssertEqual(try manifest.format(for: .coreml, precision: .fp16).minimumIOS, 16)
  }

  func testLineEndingsAndAByteOrderMarkAreNotDamage() throws {
    let url = try scratch("manifest.json")
    let text = try String(contentsOf: Fixtures.url("bundle/manifest.json"), encoding: .utf8)
    try Data(("\u{FEFF}" + text.replacingOccurrences(of: "\n", with: "\r\n")).utf8).write(to: url)
    XCTAssertEqual(
      try Manifest(folder: url.deletingLastPathComponent()).identity,
      try Fixtures.manifest().identity)
  }

  func testAWrongManifestUnderAValidChecksumIsRefused() async {
    for (old, new, message) in [
      (#""model.pte""#, #""../model.pte""#, "not a plain path"),
      (#""reference.safetensors""#, #""/reference""#, "not a plain path"),
      (#""prior_spread""#, #""other""#, "'defaults.unknown.prior_spread' is missing"),
      (#""background.safetensors""#, #""../background""#, "not a plain path"),
      (#""requires": \[\]"#, #""requires": [1]"#, "'requires'"),
      (#""photo_means""#, #""gammas""#, "do not fit"),
      (#""center-square""#, #""squash""#, "preprocessing.crop"),
      (#""site_weight""#, #""weight""#, "unknown input 'weight'"),
      (#""path": "model.pte",\s*"bytes""#, #""path": "other.pte", "bytes""#, "not among its files"),
    ] {
      await assertThrows("DamagedFile", saying: message) { try rewritten(old, new) }
    }
  }

  func testNumbersOutOfRangeAreRefused() async {
    let misfits = ["1e999", "9223372036854775808", "1e19", "64.5"]
    for number in ["0", "-1", "true", "\"64\""] + misfits {
      let message = misfits.contains(number) ? "does not fit" : "preprocessing.size"
      await assertThrows("DamagedFile", saying: message, number) {
        try rewritten(#""size": \d+"#, #""size": \#(number)"#)
      }
    }
  }

  func testKeysThatAreNotTextAreRefused() {
    let keys = [#"\x"#, #"\u12"#, #"\ud800"#, "\n"].map { Data($0.utf8) } + [Data([0xFF])]
    for key in keys {
      let json = Data(#"{"a\\": "\"", ""#.utf8) + key + Data(#"": 1}"#.utf8)
      XCTAssertThrowsError(try JSON.decode([String: IfKnown<Int>].self, from: json))
    }
    XCTAssertEqual(
      try JSON.decode([String: String].self, from: Data(#"{"a\\": "\""}"#.utf8)), ["a\\": "\""])
  }

  func testAnyChangedByteOfAManifestIsRefused() async throws {
    let (whole, url) = (
      try Data(contentsOf: Fixtures.url("bundle/manifest.json")), try scratch("manifest.json")
    )
    try await forSeeds(400) { random, note in
      var data = whole
      let position = random.int(0...data.count - 1)
      data[position] = random.pick(Array(#"{}[]",:\-.e09x"#.utf8) + [0, 0x80, 0xFF])
      if data == whole { return }
      try data.write(to: url)
      XCTAssertThrowsError(try Manifest(folder: url.deletingLastPathComponent()), note) {
        XCTAssertTrue($0 is EdgeCaseError, note)
      }
    }
  }

  private func answer(of bundle: ModelBundle) async throws -> Prediction {
    let profile = try await bundle.adapt(["a": Fixtures.noise(1, 2), "b": Fixtures.noise(3)])
    return try await profile.predict(Fixtures.noise(4)[0])
  }

  /// The fixture's manifest with a pattern replaced, and sealed again.
  private func rewritten(_ pattern: String, _ replacement: String) throws -> Manifest {
    let text = try String(contentsOf: Fixtures.url("bundle/manifest.json"), encoding: .utf8)
      .replacingOccurrences(of: pattern, with: replacement, options: .regularExpression)
      .replacingOccurrences(
        of: #""checksum": "\w+""#, with: #""checksum": "\#(Schema.unsealed)""#,
        options: .regularExpression)
    let url = try scratch("manifest.json")
    try Schema.sealFile(Data(text.utf8)).write(to: url)
    return try Manifest(folder: url.deletingLastPathComponent())
  }
}
