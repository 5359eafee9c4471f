import XCTest

@testable import EdgeCase

/// Asserts that `body` throws the error that Python calls `kind`, with `text` in its message.
func assertThrows(
  _ kind: String, saying text: String? = nil, _ note: String = "",
  file: StaticString = #filePath, line: UInt = #line, _ body: () async throws -> Any
) async {
  do {
    _ = try await body()
    XCTFail("Nothing was thrown. \(note)", file: file, line: line)
  } catch {
    var found = "\(type(of: error))"
    if error is EdgeCaseError {
      found = Mirror(reflecting: error).children.first?.label ?? "closed"
    }
    XCTAssertEqual(
      found.lowercased(), kind.lowercased(), "\(error) \(note)", file: file, line: line)
    if let text { XCTAssertTrue("\(error)".contains(text), "\(error)", file: file, line: line) }
  }
}

/// `XCTAssertEqual` for values that are awaited.
func assertEqual<Value: Equatable>(
  _ found: Value, _ expected: Value, _ note: String = "",
  file: StaticString = #filePath, line: UInt = #line
) {
  XCTAssertEqual(found, expected, note, file: file, line: line)
}

func assertClose<Number: BinaryFloatingPoint>(
  _ found: [Number], _ expected: [Number], within tolerance: Number, _ note: String = "",
  file: StaticString = #filePath, line: UInt = #line
) {
  XCTAssertEqual(found.count, expected.count, note, file: file, line: line)
  // Written so that NaN fails.
  if let pair = zip(found, expected).first(where: { !(abs($0 - $1) <= tolerance) }) {
    XCTFail("\(pair.0) is not within \(tolerance) of \(pair.1). \(note)", file: file, line: line)
  }
}

/// Checks a property on `count` seeded cases. The note names the seed of one that fails.
func forSeeds(_ count: Int, _ property: (inout SplitMix64, _ note: String) async throws -> Void)
  async throws
{
  for seed in 0..<count {
    var random = SplitMix64(seed: UInt64(seed))
    try await property(&random, "Seed \(seed).")
  }
}

extension SplitMix64 {
  mutating func int(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &self) }

  mutating func pick<Element>(_ elements: [Element]) -> Element {
    elements[int(0...elements.count - 1)]
  }

  mutating func bytes(_ count: Int) -> [UInt8] { (0..<count).map { _ in UInt8(int(0...255)) } }
}
