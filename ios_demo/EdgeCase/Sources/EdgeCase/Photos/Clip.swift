/// A few sharp, different views, chosen from any number of frames without the network.
///
/// The frames are cut into stretches of equal movement, and the sharpest of each is held. When there
/// are too many stretches, neighbours are joined, so memory does not grow with the clip.
public struct Clip: Sendable {
  /// A frame that may be kept.
  struct Candidate {
    /// Its place in the clip.
    let number: Int
    let photo: Photo
    let thumbnail: Vector
    /// -1 if it is dark.
    let sharpness: Double
  }

  public static let mostKept = 20

  private static let mostHeld = 32
  private static let thumbnailSide = 16
  /// Frames are one view if the root mean square difference of their thumbnails is less.
  private static let same = 6.0
  /// Of the sharpness that a quarter of the held frames reach.
  private static let sharpEnough = 0.5

  /// How many frames were offered.
  public private(set) var seen = 0

  private(set) var held: [Candidate] = []
  private var movedTo: Vector?
  private var moves = 0
  private var stretch = 1

  /// At least one of the frames offered, and at most ``mostKept``, in their order.
  public var photos: [Photo] { chosen.map(\.photo) }

  var chosen: [Candidate] {
    let ranked = held.sorted { $0.sharpness > $1.sharpness }
    let lit = ranked.filter { $0.sharpness >= 0 }
    guard !lit.isEmpty else { return Array(ranked.prefix(1)) }
    var kept: [Candidate] = []
    for one in lit where one.sharpness >= Self.sharpEnough * lit[lit.count / 4].sharpness {
      if !kept.contains(where: { Self.areSame(one.thumbnail, $0.thumbnail) }) { kept.append(one) }
    }
    return kept.sorted { $0.number < $1.number }.spaced(Self.mostKept)
  }

  public init() {}

  /// Takes the next frame. It is copied, so its buffer may be used again.
  public mutating func offer(_ photo: Photo) throws {
    let pixels = try photo.keptFrame()
    let frame = Frame(pixels)
    let quality = Quality(frame)
    let new = Candidate(
      number: seen, photo: Photo(pixels).with(region: photo.region),
      thumbnail: frame.squashed(side: Self.thumbnailSide).rgb.map { Double($0) },
      sharpness: quality.isDark ? -1 : quality.sharpness)
    seen += 1
    if movedTo.map({ Self.areSame(new.thumbnail, $0) }) != true {
      (movedTo, moves) = (new.thumbnail, moves + 1)
    }
    if moves > Self.mostHeld * stretch {
      held = stride(from: 1, to: held.count, by: 2).map { Self.sharper(held[$0 - 1], held[$0]) }
      stretch *= 2
    }
    if moves > held.count * stretch {
      held.append(new)
    } else {
      held[held.count - 1] = Self.sharper(held[held.count - 1], new)
    }
  }

  private static func sharper(_ earlier: Candidate, _ later: Candidate) -> Candidate {
    later.sharpness > earlier.sharpness ? later : earlier
  }

  private static func areSame(_ first: Vector, _ second: Vector) -> Bool {
    let difference = first.minus(second)
    return difference.dot(difference) < same * same * Double(difference.count)
  }
}
