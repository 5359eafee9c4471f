import ShimEngine
import XCTest

@testable import EdgeCase

final class BundleTests: XCTestCase {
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
      (#""model.pte""#, #""../model.pte""#, "formats.0.entries.context.path"),
      (#""reference.safetensors""#, #""/reference""#, "reference.path"),
      (#""margin""#, #""extra": null, "margin""#, "unknown key 'defaults.unknown.extra'"),
      (#""center-square""#, #""squash""#, "preprocessing.crop"),
      (#""site_weight""#, #""weight""#, "do not fit"),
      (#""path": "model.pte",\s*"bytes""#, #""path": "other.pte", "bytes""#, "not among its files"),
    ] {
      await assertThrows("DamagedFile", saying: message) { try rewritten(old, new) }
    }
  }

  func testNumbersOutOfRangeAreRefused() async {
    for number in ["0", "-1", "1e999", "9223372036854775808", "1e19", "64.5", "true", "\"64\""] {
      await assertThrows("DamagedFile", saying: "preprocessing.size", number) {
        try rewritten(#""size": \d+"#, #""size": \#(number)"#)
      }
    }
  }

  func testKeysThatAreNotTextAreRefused() {
    let keys = [#"\x"#, #"\u12"#, #"\ud800"#, "\n"].map { Data($0.utf8) } + [Data([0xFF])]
    for key in keys {
      let json = Data(#"{"a\\": "\"", ""#.utf8) + key + Data(#"": 1}"#.utf8)
      XCTAssertThrowsError(try Fields.decode(json) { $0.ignoreRemainingKeys() })
    }
    XCTAssertEqual(try Fields.decode(Data(#"{"a\\": "\""}"#.utf8)) { try $0.value("a\\") }, "\"")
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
