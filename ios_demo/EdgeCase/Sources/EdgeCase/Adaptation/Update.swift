/// What an update needs of an adaptation, besides its gammas and embeddings.
struct Notes {
  /// Whether each photo shows nothing.
  let blank: [Bool]
  /// Whether each photo had a say in the gammas.
  let sampled: [Bool]
  /// The share of the context that has changed since the gammas were taken or checked.
  let drift: Double
}

/// An adaptation to build on, at the cost of what is new. Its own photos are never read.
///
/// The gammas are kept for as long as they fit, and with them the embeddings.
struct Earlier {
  /// The gammas are checked against a new sample's once this share of the context has changed.
  private static let checkAfter = 0.15
  /// They fit while they differ from those by at most this share of those gammas' distance from 1.
  private static let leastTolerance = 0.25
  /// Samples of other classes of one context differ by this much more, and neither fits better.
  private static let chance = 0.4

  let context: [LabelledPhoto]
  let gammas: [Float]
  let examples: Examples
  let notes: Notes

  private var sources: Set<String> { Set(zip(context, notes.sampled).filter(\.1).map(\.0.name)) }

  /// The adaptation of `new`, or nil if the gammas cannot stay.
  func updated(
    to new: [LabelledPhoto], sample: Sample, progress: (_ done: Int, _ total: Int) -> Void
  ) async throws -> Adaptation? {
    guard mayKeep(for: new) else { return nil }
    var drift =
      notes.drift + Self.share(of: new, notIn: context) + Self.share(of: context, notIn: new)
    if drift > Self.checkAfter {
      guard try await stillFit(new, sample: sample) else { return nil }
      drift = 0
    }
    return try await extended(to: new, drift: drift, sample: sample, progress: progress)
  }

  /// It grows with the share of the classes that a sample leaves out.
  static func tolerance(classes: Int) -> Double {
    leastTolerance + chance * max(0, 1 - Double(Sample.size) / Double(classes))
  }

  /// A removed photo must leave no trace, and a small context is cheap to get exactly right.
  private func mayKeep(for new: [LabelledPhoto]) -> Bool {
    func counts(_ photos: [LabelledPhoto]) -> [LabelledPhoto.Key: Int] {
      Dictionary(grouping: photos, by: \.key).mapValues(\.count)
    }
    if new.count <= Sample.size { return counts(new) == counts(context) }
    return sources.isSubset(of: new.map(\.name))
  }

  /// Each class has the same weight.
  private static func share(of photos: [LabelledPhoto], notIn others: [LabelledPhoto]) -> Double {
    let names = Set(others.map(\.name))
    let counts = Dictionary(grouping: photos, by: \.label).mapValues(\.count)
    let weights = photos.filter { !names.contains($0.name) }.map {
      1 / Double(counts[$0.label] ?? 1)
    }
    return weights.reduce(0, +) / Double(counts.count)
  }

  private func stillFit(_ new: [LabelledPhoto], sample: Sample) async throws -> Bool {
    let (labels, classes) = try Context.indexed(new.map(\.label))
    let chosen = try Sample.choose(classes).map {
      (index: classes[$0], square: try new[$0].photo.square(side: sample.bundle.manifest.imageSize))
    }
    let fresh = Vector(widening: try await sample.gammas(of: chosen) { _ in })
    let change = fresh.minus(Vector(widening: gammas)).map(abs).mean
    return change <= Self.tolerance(classes: labels.count) * fresh.map { abs($0 - 1) }.mean
  }

  /// Embeds only the photos that are new, or have a new box.
  private func extended(
    to new: [LabelledPhoto], drift: Double, sample: Sample,
    progress: (_ done: Int, _ total: Int) -> Void
  ) async throws -> Adaptation {
    let known = Dictionary(zip(context.map(\.key), 0...)) { $1 }
    let rows = new.map { known[$0.key] }
    let (length, total) = (examples.length, rows.filter { $0 == nil }.count)
    var (embeddings, blank, done) = ([Float](), [Bool](), 0)
    for (entry, row) in zip(new, rows) {
      if let row {
        embeddings += examples.embeddings[row * length..<(row + 1) * length]
        blank.append(notes.blank[row])
      } else {
        let square = try entry.photo.square(side: sample.bundle.manifest.imageSize)
        embeddings += try await sample.embed(sample.bundle.graphs, square, gammas)
        blank.append(square.isBlank)
        done += 1
        progress(done, total)
      }
    }
    let (labels, classes) = try Context.indexed(new.map(\.label))
    return Adaptation(
      labels: labels, gammas: gammas,
      examples: Examples(embeddings: embeddings, classes: classes, length: length), blank: blank,
      notes: Notes(blank: blank, sampled: new.map(\.name).map(sources.contains), drift: drift))
  }
}
