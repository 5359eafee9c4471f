/// Finding for a live camera: steadier than frame by frame, and cheaper.
///
/// Most frames cost one forward at most, which checks that a thing is still in its box. The whole
/// frame is searched when that fails, when the camera has moved, and now and then for new things.
public struct Tracker: Sendable {
  private let currentFinder: @Sendable () async throws -> Finder?
  private var finder: Finder?
  private var tracks = Tracks()
  /// The coarse picture of the last frame that was searched, and how many frames have come since.
  private var searched = Vector()
  private var age = 0

  /// Follows the things of a profile.
  public init(_ profile: Profile) { self.init(finder: { try profile.finder() }) }

  init(finder: @escaping @Sendable () async throws -> Finder?) { currentFinder = finder }

  /// Forgets what was in view, as when the camera is switched.
  public mutating func reset() { (tracks, searched, age) = (Tracks(), [], 0) }

  /// The things in view in one camera's next frame, best first.
  public mutating func update(_ photo: Photo) async throws -> [Found] {
    let current = try await currentFinder()
    if current !== finder { reset() }
    finder = current
    guard let finder else {
      _ = try photo.frame(shortSide: 1)  // A bad photo is still an error.
      return []
    }
    let frame = try finder.frame(photo)
    let coarse = Self.coarse(frame)
    age += 1
    if try await !isUnchanged(frame, coarse: coarse, finder: finder) {
      tracks.follow(try await finder.candidates(in: frame))
      (searched, age) = (coarse, 0)
    }
    return tracks.found.bestFirst
  }

  private func isUnchanged(_ frame: Frame, coarse: Vector, finder: Finder) async throws -> Bool {
    let found = tracks.found
    guard !found.isEmpty, !tracks.isMissingAny, age < Rule.searchEvery,
      coarse.minus(searched).map(abs).mean <= Rule.moved
    else { return false }
    let turn = (age - 1) % max(found.count, Rule.checkEvery)
    guard turn < found.count else { return true }
    let due = found[turn]
    // Bare ground can be within the hold, so only a close call is given that slack here.
    return try await finder.distance(of: due, in: frame) <= max(1, Rule.heldWithin * due.distance)
  }

  /// The mean green of each block of a coarse grid, from a few pixels of it.
  private static func coarse(_ frame: Frame) -> Vector {
    let (side, share) = (Rule.coarse * Rule.samples, 1 / Double(Rule.samples * Rule.samples))
    var means = Vector.zeros(Rule.coarse * Rule.coarse)
    for row in 0..<side {
      let y = (2 * row + 1) * frame.height / (2 * side)
      for column in 0..<side {
        let green = frame.green(x: (2 * column + 1) * frame.width / (2 * side), y: y)
        means[row / Rule.samples * Rule.coarse + column / Rule.samples] += share * Double(green)
      }
    }
    return means
  }
}

extension Tracker {
  enum Rule {
    /// In frames, while the camera is still.
    static let checkEvery = 2
    static let searchEvery = 12
    /// A thing that was found stays found up to this distance, so that it does not flicker.
    static let heldWithin = 1.15
    static let mostMisses = 2
    static let samePlace = 0.5
    static let newShare = 0.5

    // The camera has moved when a coarse picture differs this much from the last search's, of 255.
    static let coarse = 8
    static let samples = 8
    static let moved = 8.0
  }

  /// The things that are being followed, each with the searches in a row that have missed it.
  struct Tracks {
    private var all: [(found: Found, misses: Int)] = []

    var found: [Found] { all.map(\.found) }
    var isMissingAny: Bool { all.contains { $0.misses > 0 } }

    /// Takes a search's result. A new label must wait while an old one holds its place.
    mutating func follow(_ candidates: [Found]) {
      let followed = Set(found.map(\.label))
      all = all.compactMap { old, misses in
        let new = candidates.first { $0.label == old.label }
        if let new, new.distance <= Rule.heldWithin { return (Self.blended(old, new), 0) }
        return misses < Rule.mostMisses ? (old, misses + 1) : nil
      }
      let held = all.filter { $0.misses > 0 }.map(\.found.box)
      for new in candidates where new.distance <= 1 && !followed.contains(new.label) {
        if held.allSatisfy({ new.box.overlap($0) < Rule.samePlace }) { all.append((new, 0)) }
      }
    }

    private static func blended(_ old: Found, _ new: Found) -> Found {
      func between(_ before: Double, _ now: Double) -> Double {
        before + Rule.newShare * (now - before)
      }
      let isNear = old.box.overlap(new.box) >= Rule.samePlace
      return Found(
        label: new.label, distance: min(1, between(old.distance, new.distance)),
        box: isNear ? Box(corners: zip(old.box.corners, new.box.corners).map(between)) : new.box)
    }
  }
}
