import ShimEngine
import XCTest

@testable import EdgeCase

final class EmbedTests: XCTestCase {
  func testItCopiesOnlyWhatTheEngineNeedsAndReplacesAnEarlierCopy() async throws {
    let (source, copy) = (try Fixtures.url("bundle"), try scratch("app/EdgeCaseBundle"))
    let (whole, common) = (try snapshot(source), ["manifest.json", "reference.safetensors"])

    XCTAssertEqual(try embed(source.path, copy.path).status, 0)
    XCTAssertEqual(
      try snapshot(copy), whole.filter { common.contains($0.key) || $0.key.contains(".mlpackage/") }
    )

    XCTAssertEqual(try embed(source.path, copy.path, "executorch").status, 0)
    XCTAssertEqual(try snapshot(copy).keys.sorted(), (common + ["model.pte"]).sorted())
    _ = try await ModelBundle(folder: copy, engine: ShimEngine())
  }

  func testItLosesNothing() throws {
    let (source, copy) = (try Fixtures.url("bundle"), try scratch())
    XCTAssertEqual(try embed(source.path, copy.path).status, 0)
    func assertRefused(_ arguments: String..., saying message: String) throws {
      let before = try snapshot(copy.deletingLastPathComponent())
      let (status, output) = try embed(arguments)
      XCTAssertNotEqual(status, 0)
      XCTAssertTrue(output.contains(message), output)
      XCTAssertEqual(try snapshot(copy.deletingLastPathComponent()), before)
    }
    try assertRefused(copy.path, copy.path + "/", saying: "the bundle itself")
    try assertRefused(copy.path, copy.path + "2", "executorch", saying: "missing")
    try assertRefused(source.path, copy.path, "tflite", saying: "Usage")
    try Data("mine".utf8).write(to: copy.appendingPathComponent("notes.txt"))
    try assertRefused(source.path, copy.path, saying: "notes.txt")
    try assertRefused(source.path, copy.path + "/notes.txt", saying: "notes.txt")
  }

  private func embed(_ arguments: String...) throws -> (status: Int32, output: String) {
    try embed(arguments)
  }

  private func embed(_ arguments: [String]) throws -> (status: Int32, output: String) {
    let (process, output) = try launch("edge-case-embed", arguments)
    let text = String(decoding: try output.readToEnd() ?? Data(), as: UTF8.self)
    process.waitUntilExit()
    return (process.terminationStatus, text)
  }
}
