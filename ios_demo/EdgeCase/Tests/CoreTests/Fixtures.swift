import Foundation
import ShimEngine
import XCTest

@testable import EdgeCase

/// What Python says. `tests/sdk_fixtures.py` writes and describes it.
struct Fixtures: Decodable {
  struct Result: Decodable {
    let label: String
    let known: Bool
    let distance: Double
    let scores: [String: Double]
  }

  struct Entry: Decodable {
    let file: String
    let orientation: UInt32
    let atSize: String
    let label: String?
    let blank: Bool
    let results: [String: Result]?
    let twoPasses: Result?

    /// As a decoder gives it: full size, and not yet upright.
    var photo: Photo {
      Photo { _ in try Fixtures.pixels(file, orientation: orientation) }
    }

    /// As Python preprocessed it.
    var photoAtSize: Photo { Photo { _ in try Fixtures.pixels(atSize) } }
  }

  struct Embedded: Decodable {
    let name: String
    let file: String
    let priorSpread: Double
    let sample: [Int]
  }

  struct Damaged: Decodable {
    let kind: String
    let file: String
    let error: String
  }

  struct Variant: Decodable {
    let bundle: String
    let engine: String
    let precision: Precision
    let gammas: [Float]
    let distance: Double
  }

  struct Extended: Decodable {
    let kind: String
    let path: String
    let error: String?
    let feature: String?
  }

  let context: [Entry]
  let sample: [Int]
  let views: [Int]
  let queries: [Entry]
  let embedded: [Embedded]
  let damaged: [Damaged]
  let variants: [Variant]
  let extended: [Extended]

  init() throws {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    self = try decoder.decode(Self.self, from: Data(contentsOf: Self.url("expected.json")))
  }

  func classes(_ photo: (Entry) -> Photo = \.photoAtSize) -> [String: [Photo]] {
    Dictionary(grouping: context) { $0.label ?? "" }.mapValues { $0.map(photo) }
  }

  static func url(_ path: String) throws -> URL { try url(path, in: "EDGE_CASE_FIXTURES") }

  /// Where Python will look for what Swift wrote.
  static func written(_ path: String) throws -> URL { try url(path, in: "EDGE_CASE_WRITTEN") }

  /// In the repository's `tests/stored`, which earlier releases wrote.
  static func stored(_ path: String) -> URL {
    (0..<5).reduce(URL(fileURLWithPath: #filePath)) { url, _ in url.deletingLastPathComponent() }
      .appendingPathComponent("tests/stored/\(path)")
  }

  static func pixels(_ path: String, orientation: UInt32 = 1) throws -> Pixels {
    let stored = try Pixels(ppm: Data(contentsOf: url(path)))
    return try Pixels(
      bytes: stored.bytes, width: stored.width, height: stored.height,
      orientation: XCTUnwrap(Orientation(rawValue: orientation)))
  }

  static func manifest() throws -> Manifest { try Manifest(folder: url("bundle")) }

  static func bundle(
    _ name: String = "bundle", engine: ShimEngine = ShimEngine()
  ) async throws -> ModelBundle {
    try await ModelBundle(folder: url(name), engine: engine)
  }

  static func noise(_ seeds: Int...) throws -> [Photo] {
    try seeds.map { Photo(try GeneratedPhotos.pixels(seed: $0, side: 40)) }
  }

  /// The noise photos of `seeds` as a camera loop gives them: each in the one buffer.
  static func frames(_ seeds: Int...) -> some Sequence<Photo> {
    let buffer = Recorder<Int>()
    return seeds.lazy.map { seed in
      buffer.record(seed)
      return Photo { _ in try GeneratedPhotos.pixels(seed: buffer.values.last ?? 0, side: 40) }
    }
  }

  private static func url(_ path: String, in variable: String) throws -> URL {
    let folder = try XCTUnwrap(
      ProcessInfo.processInfo.environment[variable], "\(variable) is not set. Run `make test-ios`.")
    return URL(fileURLWithPath: folder).appendingPathComponent(path)
  }
}
