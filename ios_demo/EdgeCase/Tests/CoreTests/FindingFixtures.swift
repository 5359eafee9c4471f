import Foundation
import ShimEngine
import XCTest

@testable import EdgeCase

/// What Python finds. `tests/sdk_finding.py` writes and describes it.
struct FindingFixtures: Decodable {
  struct Thing: Decodable {
    let label: String
    let distance: Double
    let box: [Double]
  }

  struct Entry: Decodable {
    let file: String
    let orientation: UInt32
    let label: String?
    let region: [Double]?
    let found: [Thing]?
    let candidates: [Thing]?
    let forwards: Int?
    let result: Fixtures.Result?

    var photo: Photo {
      Photo { _ in try Fixtures.pixels(file, orientation: orientation) }
        .with(region: region.map(Box.init(corners:)))
    }
  }

  struct Crop: Decodable {
    let box: [Double]
    let window: [Int]
    let cropped: String
  }

  struct Resized: Decodable {
    let file: String
    let size: Int
    let squashed: String
    let reduced: String
    let crops: [Crop]
  }

  struct Gains: Decodable {
    let gains: [Vector]
    let box: [Double]
  }

  struct Match: Decodable {
    let details: [Double]
    let distances: [Double]
  }

  struct Matches: Decodable {
    let views: [[Float]]
    let classes: [Int]
    let turned: [[Float]]
    let crops: [Match]
  }

  static let profile = "finding/default.profile"

  let context: [Entry]
  let queries: [Entry]
  let regions: [Entry]
  let clip: [Entry]
  let pixels: [Resized]
  let boxes: [Gains]
  let matchers: [Matches]

  var classes: [String: [Photo]] {
    Dictionary(grouping: context) { $0.label ?? "" }.mapValues { $0.map(\.photo) }
  }

  init() throws {
    let data = try Data(contentsOf: Fixtures.url("finding/expected.json"))
    self = try JSONDecoder().decode(Self.self, from: data)
  }
}

/// A bundle that records which graphs it runs.
struct CountingBundle {
  let bundle: ModelBundle
  private let calls = Recorder<Graph>()

  init() async throws {
    bundle = try await Fixtures.bundle(
      engine: ShimEngine { [calls] graph, _ in calls.record(graph) })
  }

  func runs(of body: () async throws -> Void) async throws -> [Graph] {
    let earlier = calls.values.count
    try await body()
    return Array(calls.values.dropFirst(earlier))
  }
}
