/// A taught thing that is in view.
public struct Found: Equatable, Sendable {
  public let label: String
  /// In units of the thing's radius, so at most 1. Less is surer.
  public let distance: Double
  public let box: Box

  public init(label: String, distance: Double, box: Box) {
    self.label = label
    self.distance = distance
    self.box = box
  }
}

/// Looks at the whole frame once, then closer wherever an object's heat is high.
///
/// It is an actor only so that a profile which never finds does not fit a matcher.
actor Finder {
  private static let mostLooks = 16
  /// A heat's peak is the mean of this many of its hottest cells.
  private static let peakCells = 3
  // The peak that a look takes for a class of one, two, and more views, since few give lower peaks.
  // Each look costs a forward, so a further one takes more.
  private static let firstPeaks = [0.3, 0.4, 0.43]
  private static let furtherPeaks = [0.32, 0.58, 0.69]
  /// A box's edge is at this share of the hottest heat.
  private static let edge = 0.4
  private static let covered = 0.4
  /// Against a peak, in choosing whose a box is.
  private static let likenessWeight = 4.0
  // A close call gets a second look, at this share of its box's sides.
  private static let closeCall = 1.25
  private static let core = 0.6

  private typealias Look = (details: Vector, likenesses: Vector)

  private let bundle: ModelBundle
  private let side: Int
  private let labels: [String]
  private let knowledge: Knowledge
  private let ignored: [Vector]
  private var fitted: Matcher?

  init(
    _ knowledge: Knowledge, labels: [String], ignored: [Vector], sizes: CellSizes,
    bundle: ModelBundle
  ) {
    self.bundle = bundle
    self.labels = labels
    self.knowledge = knowledge
    self.ignored = ignored
    side = sizes.frame
  }

  /// Every taught thing in view, best first.
  nonisolated func find(_ photo: Photo) async throws -> [Found] {
    try await candidates(in: frame(photo)).filter { $0.distance <= 1 }
  }

  /// `photo`, decoded for the calls below.
  nonisolated func frame(_ photo: Photo) throws -> Frame { try photo.frame(shortSide: side) }

  /// The best box of each label that one was taken for, at any distance, best first.
  nonisolated func candidates(in frame: Frame) async throws -> [Found] {
    var seen = Set<String>()
    return try await search(frame).bestFirst.filter { seen.insert($0.label).inserted }
  }

  /// How far what now lies in a thing's box is from that thing.
  nonisolated func distance(of found: Found, in frame: Frame) async throws -> Double {
    guard let index = labels.firstIndex(of: found.label) else { return .infinity }
    return try await judged(look(at: found.box, in: frame), at: found.box, in: frame, as: index)
  }

  private nonisolated func search(_ frame: Frame) async throws -> [Found] {
    let square = frame.squashed(side: side)
    if square.isBlank { return [] }
    let (cells, matcher) = (try await Cells(of: square, bundle: bundle), await matcher())
    let heats = knowledge.detector.heats(cells)
    var free = Vector(repeating: 1, count: cells.units.count)
    func bars(_ peaks: Vector) -> Vector {
      matcher.units.map { peaks[min($0.count, peaks.count) - 1] }
    }
    var (needed, further) = (bars(Self.firstPeaks), bars(Self.furtherPeaks))
    var looks: [Found] = []
    while looks.count < Self.mostLooks {
      let peaks: Vector = zip(Self.peaks(heats, within: free), needed).map {
        $0 >= $1 ? $0 : -.infinity
      }
      let hottest = peaks.argmax
      guard peaks[hottest].isFinite else { break }
      let box = cells.box(around: heats[hottest].times(free), edge: Self.edge)
      let inside: Vector = cells.coverage(box).map { $0 > Self.covered ? 1 : 0 }
      let look = try await self.look(at: box, in: frame)
      var claims = Self.peaks(heats, within: inside)
      claims.add(look.likenesses, times: Self.likenessWeight)
      let index = claims.argmax
      let distance = try await judged(look, at: box, in: frame, as: index)
      looks.append(Found(label: labels[index], distance: distance, box: box))
      // A thing that was refused here may yet be elsewhere, beside its look-alike.
      if distance <= 1 { further[index] = .infinity }
      if free.dot(inside) == 0 { further[hottest] = .infinity }
      (free, needed) = (free.minus(free.times(inside)), further)
    }
    return looks
  }

  private nonisolated func look(at box: Box, in frame: Frame) async throws -> Look {
    let crop = frame.cropped(box, side: bundle.manifest.imageSize)
    let details = Vector(widening: try await Details.of(bundle.graphs, crop, knowledge.gammas))
    return (details, await matcher().likenesses(details))
  }

  /// New surroundings can put a thing just out of reach, and its core shows less of them.
  private nonisolated func judged(_ look: Look, at box: Box, in frame: Frame, as index: Int)
    async throws -> Double
  {
    let first = await distance(look, to: index)
    guard first > 1, first <= Self.closeCall else { return first }
    let closer = try await self.look(at: box.scaled(by: Self.core), in: frame)
    return min(first, await distance(closer, to: index))
  }

  /// An ignored thing is as far away as can be, so that a tracker lets go of it too.
  private nonisolated func distance(_ look: Look, to index: Int) async -> Double {
    let isIgnored = knowledge.crops.refuse(look.details, as: index, ignored: ignored)
    let likenesses: Vector = isIgnored ? look.likenesses.map { _ in -1 } : look.likenesses
    return await matcher().distance(likenesses, to: index)
  }

  private func matcher() -> Matcher {
    let matcher =
      fitted
      ?? Matcher(
        views: Views.merged(knowledge.crops, views: knowledge.views), turned: knowledge.turned)
    fitted = matcher
    return matcher
  }

  private static func peaks(_ heats: [Vector], within mask: Vector) -> Vector {
    heats.map { Vector($0.times(mask).sorted().suffix(peakCells)).mean }
  }
}

extension [Found] {
  var bestFirst: [Found] { sorted { $0.distance < $1.distance } }
}
