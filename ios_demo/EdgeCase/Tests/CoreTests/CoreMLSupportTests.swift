import XCTest

@testable import EdgeCase

/// The portable parts of the Core ML engine.
final class CoreMLSupportTests: XCTestCase {
  func testTheStrideWalkSkipsPadding() async throws {
    try await forSeeds(100) { random, note in
      let shape = (0..<3).map { _ in random.int(1...5) }
      let element = random.int(1...2)
      let row = shape[2] * element + random.int(0...7)
      let plane = shape[1] * row + random.int(0...7)
      var buffer = [Float](repeating: .nan, count: shape[0] * plane)
      let count = shape.reduce(1, *)
      for index in 0..<count {
        let (rows, column) = index.quotientAndRemainder(dividingBy: shape[2])
        let (depth, line) = rows.quotientAndRemainder(dividingBy: shape[1])
        buffer[depth * plane + line * row + column * element] = Float(index)
      }
      let layout = StridedLayout(shape: shape, strides: [plane, row, element])
      XCTAssertEqual(
        try buffer.withUnsafeBufferPointer(layout.gather), (0..<count).map { Float($0) }, note)
    }
  }

  func testTheStrideWalkStaysInItsBuffer() async {
    for strides in [[3, 1], [-1, 1], [1]] {
      await assertThrows("EngineFailure") {
        try [0, 1, 2, 3].withUnsafeBufferPointer(
          StridedLayout(shape: [2, 2], strides: strides).gather)
      }
    }
  }

  func testEachPackageIsCompiledOnce() async throws {
    let (cache, compiled) = (CompiledModelCache(folder: try scratch()), Recorder<String>())
    let packages = try files(.coreml)
    func compile(_ source: URL) throws -> URL {
      compiled.record(source.lastPathComponent)
      let result = try scratch()
      try Atomic.write(
        Data(source.lastPathComponent.utf8), to: result.appendingPathComponent("model"))
      return result
    }
    for graph in Graph.required + Graph.required {
      let url = try await cache.compiled(graph, of: packages, compile: compile)
      XCTAssertEqual(try snapshot(url), ["model": Data("\(graph).mlpackage".utf8)])
    }
    XCTAssertEqual(compiled.values, ["context.mlpackage", "inference.mlpackage"])

    // Another task finishes the same package while this one is compiling.
    cache.discard(.context, of: packages)
    _ = try await cache.compiled(.context, of: packages) { source in
      _ = try await cache.compiled(.context, of: packages, compile: compile)
      return try compile(source)
    }
    XCTAssertEqual(compiled.values.count, 4)
    XCTAssertEqual(try FileManager.default.contentsOfDirectory(atPath: cache.folder.path).count, 2)
  }

  func testADamagedCompiledModelIsCompiledAgain() async throws {
    let (cache, packages) = (CompiledModelCache(folder: try scratch()), try files(.coreml))
    let whole = ["weights/weight.bin": Data([1, 2]), "model.mil": Data()]
    func compiled() async throws -> URL {
      try await cache.compiled(.context, of: packages) { _ in
        let result = try scratch()
        for (path, data) in whole {
          try Atomic.write(data, to: result.appendingPathComponent(path))
        }
        return result
      }
    }
    try await Data([1, 3]).write(to: compiled().appendingPathComponent("weights/weight.bin"))
    assertEqual(try await snapshot(compiled()), whole)
    try await FileManager.default.removeItem(at: compiled().appendingPathComponent("model.mil"))
    assertEqual(try await snapshot(compiled()), whole)
  }

  func testOnlyTheCheckedFilesAreCompiled() async throws {
    let (folder, manifest) = (try scratchCopy(of: "bundle"), try Fixtures.manifest())
    let format = try manifest.format(for: .coreml)
    let package = folder.appendingPathComponent(format.entries.context.path)
    let checked = try snapshot(package)
    try Data([1]).write(to: package.appendingPathComponent("unlisted"))
    let files = try ModelFiles(verifying: format, of: manifest, in: folder)
    try Data([1]).write(to: package.appendingPathComponent("Manifest.json"))
    let compiled = try await CompiledModelCache(folder: scratch()).compiled(.context, of: files) {
      $0
    }
    XCTAssertEqual(try snapshot(compiled), checked)
  }

  func testGraphsInOneFileShareACompiledModel() throws {
    let shared = try files(.executorch)
    XCTAssertEqual(shared.fingerprint(of: .context), shared.fingerprint(of: .inference))
  }

  private func files(_ engine: EngineName) throws -> ModelFiles {
    let manifest = try Fixtures.manifest()
    return try ModelFiles(
      verifying: manifest.format(for: engine), of: manifest, in: Fixtures.url("bundle"))
  }
}
