/// What came of teaching, for an app to show or speak. Advice drops no photo.
public struct Lesson: Equatable, Sendable {
  /// How many photos and frames were given.
  public let seen: Int
  /// How many were stored: every photo, or some frames of a clip.
  public let kept: Int
  /// The index of the first of them in ``Library/photos(of:)``, or in ``Library/ignored()``.
  public let first: Int
  /// At most one of each code, in the codes' order.
  public let advice: [Advice]
}

/// One thing that the user could do better.
public struct Advice: Codable, Equatable, Sendable {
  public let code: AdviceCode
  /// Counted among the lesson's kept photos, from 0. Empty if it concerns them all as a set.
  public let photos: [Int]
  /// The other object, if one is concerned.
  public let label: String?

  public init(_ code: AdviceCode, photos: [Int] = [], label: String? = nil) {
    self.code = code
    self.photos = photos
    self.label = label
  }
}

/// What went wrong in a lesson.
public enum AdviceCode: String, CaseIterable, Codable, Sendable {
  /// These photos are blank or too dark.
  case dark
  /// These photos are out of focus, or shaken.
  case blurred
  /// These photos have too few pixels, or the object is too small in them.
  case tooSmall = "too_small"
  /// All of the object's photos show one view of it.
  case sameView = "same_view"
  /// The object's photos do not seem to show one thing.
  case noCommonObject = "no_common_object"
  /// These photos are unlike the object's others.
  case unlikeOthers = "unlike_others"
  /// The photos seem to show the object with this label.
  case alreadyTaught = "already_taught"
  /// The object is easily confused with the one with this label.
  case confusable
}
