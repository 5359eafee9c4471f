import EdgeCase
import Foundation

/// A thing that is being shown to the app, and is not in the library yet.
struct Draft {
  var label = ""
  /// Whether it is a look-alike to refuse, which needs no name.
  var isNotMine = false
  var photos: [Photo] = []
  var clips: [Clip] = []

  var name: String { label.trimmingCharacters(in: .whitespacesAndNewlines) }
  var photoCount: Int { photos.count + clips.map(\.photos.count).reduce(0, +) }
  var isReady: Bool { photoCount > 0 && (isNotMine || !name.isEmpty) }

  /// The camera's frames for that long, or until there are no more.
  static func film(for duration: Duration, frames nextFrame: @Sendable () async throws -> Photo?)
    async throws -> Clip
  {
    let end = ContinuousClock.now + duration
    var clip = Clip()
    while .now < end, let frame = try await nextFrame() { try clip.offer(frame) }
    try Task.checkCancellation()
    return clip
  }

  /// Makes all of it one edit, and returns what to tell the user.
  func teach(_ library: Library, progress: @escaping AdaptationProgress.Handler) async throws
    -> String
  {
    let lessons = try await library.edit(progress: progress) { edit in
      if isNotMine {
        if !photos.isEmpty { try edit.ignore(photos: photos) }
        for clip in clips { try edit.ignore(clip: clip) }
      } else {
        if !photos.isEmpty { try edit.add(name, photos: photos) }
        for clip in clips { try edit.add(name, clip: clip) }
      }
    }
    let advice = lessons.flatMap(\.advice)
    let sentences = AdviceCode.allCases.compactMap { code in
      advice.first { $0.code == code }?.sentence
    }
    return ([isNotMine ? "That will be ignored." : "Learned \(name)."] + sentences).joined(
      separator: " ")
  }
}

extension Advice {
  /// What went wrong, and what to do about it.
  var sentence: String {
    switch code {
    case .dark: "Some photos are blank or too dark. Check the light and the lens, and add more."
    case .blurred: "Some photos are blurred. Move the phone more slowly, and add more."
    case .tooSmall: "It is very small in some photos. Go closer, and add more."
    case .sameView: "All photos show the same side. Add some from other sides."
    case .noCommonObject:
      "The photos do not seem to show one thing. Keep it in the middle of the view."
    case .unlikeOthers: "Some photos seem to show something else."
    case .alreadyTaught: "This seems to be \(label ?? "something"), which you have already taught."
    case .confusable:
      "This is easily confused with \(label ?? "something else"). Add photos of what sets them apart."
    }
  }
}
