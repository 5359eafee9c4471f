import XCTest

@testable import EdgeCase

final class HeadTests: XCTestCase {
  /// Small embeddings reach what the fixtures cannot: more photos than an embedding has elements.
  func testMahalanobisHeadsFollowTheirDefinitions() async throws {
    try await forSeeds(60) { random, note in
      let length = random.int(1...9)
      func draw() -> Vector { (0..<length).map { _ in Double(random.int(-64...64)) / 16 } }
      let counts = (0..<random.int(1...4)).map { _ in random.pick([1, 2, 2, 4, 16]) }
      let classes = counts.map { count in (0..<count).map { _ in draw() } }
      let (query, all) = (draw(), classes.flatMap { $0 })
      let means = classes.map(Self.mean)
      let examples = Examples(
        embeddings: all.joined().map { Float($0) },
        classes: counts.enumerated().flatMap { Array(repeating: $0.offset, count: $0.element) },
        means: means.joined().map { Float($0) }, length: length)
      let residuals = zip(classes, means).map { rows, mean in rows.map { $0.minus(mean) } }
      let centred = all.map { $0.minus(Self.mean(all)) }

      func q(_ own: [Vector], count: Double, diagonal: Bool = false) -> [Vector] {
        let share = count / (count + 1)
        return (0..<length).map { i in
          (0..<length).map { j -> Double in
            func covariance(_ rows: [Vector]) -> Double {
              Self.mean(rows.map { [$0[i] * $0[j]] })[0]
            }
            let blend: Double = share * covariance(own) + (1 - share) * covariance(centred)
            return i == j ? blend + 1 : diagonal ? 0 : blend
          }
        }
      }
      for head in [HeadName.mahalanobis, .mahalanobisDiagonal] {
        let expected: Vector = zip(residuals, means).map { own, mean in
          let matrix = q(own, count: Double(own.count), diagonal: head == .mahalanobisDiagonal)
          return -Self.inverseForm(matrix, query.minus(mean))
        }
        assertClose(try head.fit(examples).scores(query), expected, within: 1e-9, note)
      }

      // Each mean gets an axis of its own, and each class the same weight.
      let padding = Vector.zeros(counts.count)
      let usual = Double(counts.sorted()[(counts.count - 1) / 2])
      let moved = means.indices.map { k -> Vector in
        let count = Double(counts[k])
        let variance: Double = residuals[k].map { $0.dot($0) }.reduce(0, +) / max(count - 1, 1)
        var own = padding
        let excess: Double = 1 / usual - 1 / count
        own[k] = (0.6 * variance * max(excess, 0)).squareRoot()
        return means[k] + own
      }
      let within = residuals.map { rows in rows.map { $0 + padding } }
      let between = moved.map { $0.minus(Self.mean(moved)) }
      let harmonic: Double = 1 / counts.map { 1 / Double($0) }.mean
      let axes = moved[0].indices
      let shared = axes.map { i in
        axes.map { j -> Double in
          func covariance(_ rows: [Vector]) -> Double { rows.map { $0[i] * $0[j] }.mean }
          let blend: Double = within.map(covariance).mean + covariance(between) / (harmonic + 1)
          return i == j ? blend + 1 : blend
        }
      }
      let padded = query + padding
      let expected: Vector = moved.map {
        Self.inverseForm(shared, padded) - Self.inverseForm(shared, padded.minus($0))
      }
      assertClose(
        try HeadName.mahalanobisShared.fit(examples).scores(query), expected, within: 1e-4, note)
    }
  }

  func testZeroEmbeddingsGiveAFiniteUnknownAndTheFirstLabel() throws {
    let examples = Examples(
      embeddings: [0, 0, 0, 0], classes: [0, 1], means: [0, 0, 0, 0], length: 2)
    let defaults = try Fixtures.manifest().defaults
    for head in HeadName.allCases where head != .linear {
      let prediction = try Classifier(
        fitting: head, labels: ["a", "b"], photos: examples, blank: [false, false],
        defaults: defaults, background: Background(embeddings: [])
      )
      .classify([0, 0])
      XCTAssertEqual(prediction.label, "a")
      XCTAssertEqual(prediction.scores, ["a": 0.5, "b": 0.5])
      XCTAssertTrue(prediction.distance.isFinite && !prediction.known)
    }
  }

  func testASteadyAnswerIgnoresFlicker() {
    var steady = SteadyAnswer(frames: 2)
    let frames: [(String, Double)] = [
      ("a", 0), ("a", 0), ("b", 0), ("a", 0), ("a", 0), ("a", 2), ("b", 2),
    ]
    let changes = frames.map { label, distance in
      steady.update(with: Prediction(label: label, distance: distance, scores: [:]))
        ? steady.label ?? "unknown" : "-"
    }
    XCTAssertEqual(changes, ["-", "a", "-", "-", "-", "-", "unknown"])
  }

  private static func mean(_ rows: [Vector]) -> Vector {
    rows[0].indices.map { column in rows.map { $0[column] }.reduce(0, +) / Double(rows.count) }
  }

  /// `vᵀ Q⁻¹ v`, by Gauss-Jordan elimination.
  private static func inverseForm(_ matrix: [Vector], _ vector: Vector) -> Double {
    var rows = zip(matrix, vector).map { $0 + [$1] }
    for pivot in rows.indices {
      let unit = rows[pivot].scaled(by: 1 / rows[pivot][pivot])
      rows = rows.map { $0.minus(unit.scaled(by: $0[pivot])) }
      rows[pivot] = unit
    }
    return zip(vector, rows).map { $0 * $1[vector.count] }.reduce(0, +)
  }
}
