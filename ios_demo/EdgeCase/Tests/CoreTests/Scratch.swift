import Foundation
import XCTest

extension XCTestCase {
  /// A path in a new folder that is deleted after the test.
  func scratch(_ name: String = "scratch") throws -> URL {
    let folder = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    addTeardownBlock { try FileManager.default.removeItem(at: folder) }
    return folder.appendingPathComponent(name)
  }

  func scratchCopy(of fixture: String) throws -> URL {
    let copy = try scratch()
    try FileManager.default.copyItem(at: Fixtures.url(fixture), to: copy)
    return copy
  }

  /// Starts one of the package's executables, which SwiftPM builds beside the tests.
  func launch(_ name: String, _ arguments: [String]) throws -> (
    process: Process, output: FileHandle
  ) {
    #if os(Linux)
    let products = Bundle.main.bundleURL
    #else
    let products = Bundle(for: Self.self).bundleURL.deletingLastPathComponent()
    #endif
    let (process, pipe) = (Process(), Pipe())
    process.executableURL = products.appendingPathComponent(name)
    process.arguments = arguments
    (process.standardOutput, process.standardError) = (pipe, pipe)
    try process.run()
    return (process, pipe.fileHandleForReading)
  }

  /// Has another process try for a library's lock. It answers "busy", or "held" and keeps it.
  func tryLock(_ folder: URL) throws -> (process: Process, answer: String) {
    let (process, output) = try launch("hold-lock", [folder.appendingPathComponent(".lock").path])
    return (process, String(decoding: output.availableData, as: UTF8.self))
  }
}

/// The contents of every file under `folder`, by relative path.
func snapshot(_ folder: URL) throws -> [String: Data] {
  try FileManager.default.subpathsOfDirectory(atPath: folder.path).reduce(into: [:]) {
    files, path in
    files[path] = try? Data(contentsOf: folder.appendingPathComponent(path))
  }
}
