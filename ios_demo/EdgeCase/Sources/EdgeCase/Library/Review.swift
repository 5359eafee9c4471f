/// A lesson whose advice waits for the end of its edit.
///
/// It is judged by its pixels and by what the profile holds of it, with no further forward.
struct Review {
  let label: String
  let seen: Int
  let first: Int
  let files: [String]
  /// What each photo's pixels show to be wrong with it. A photo gets one piece of advice at most.
  let faults: [AdviceCode?]

  static func fault(of frame: Frame, box: Box?, imageSize: Int) -> AdviceCode? {
    let quality = Quality(frame)
    if quality.isDark { return .dark }
    let hasFewPixels = Double(min(frame.width, frame.height)) < Rule.leastSide * Double(imageSize)
    if hasFewPixels || (box?.area ?? 1) < Rule.leastArea { return .tooSmall }
    return quality.sharpness < Rule.leastSharpness ? .blurred : nil
  }

  /// With what the profile shows, if the lesson's label and photos are still in it.
  func lesson(_ evidence: Evidence?) -> Lesson {
    let placed = files.indices.filter { self.faults[$0] != .dark }.compactMap { photo in
      evidence?.rows[[label, files[photo]]].map { (photo: photo, row: $0) }
    }
    var (faults, general) = (self.faults, [Advice]())
    if let evidence, !placed.isEmpty {
      let judged = evidence.judge(placed.map(\.row), seen: seen)
      for (one, fault) in zip(placed, judged.each) {
        faults[one.photo] = faults[one.photo] ?? fault
      }
      general = judged.general
    }
    let advice = AdviceCode.allCases.compactMap { code -> Advice? in
      let photos = faults.indices.filter { faults[$0] == code }
      return photos.isEmpty ? general.first { $0.code == code } : Advice(code, photos: photos)
    }
    return Lesson(seen: seen, kept: files.count, first: first, advice: advice)
  }
}

/// What a profile holds of each of its photos.
struct Evidence {
  let labels: [String]
  /// By label and file.
  let rows: [[String]: Int]
  /// Of the crops if the profile can find, and otherwise of the whole photos.
  let examples: Examples
  let views: [Int]
  let marks: [Mark]?

  /// The advice on a lesson as a set, and what is wrong with each of its rows.
  fileprivate func judge(_ new: [Int], seen: Int) -> (general: [Advice], each: [AdviceCode?]) {
    // The first photo of each of the object's views.
    let own = views.members.map { $0[0] }.filter {
      examples.classes[$0] == examples.classes[new[0]]
    }
    let general = own.count == 1 && seen > 1 ? [Advice(.sameView)] : []
    guard let marks else { return (general + neighbour(of: new), []) }

    let ownUnits = own.map(unit)
    func nearest(_ row: Int) -> Double {
      let photo = unit(row)
      return zip(own, ownUnits).map { views[$0] == views[row] ? -1 : photo.dot($1) }.highest
    }
    let merging: Vector = new.map { marks[$0] }.map { mark in
      let (object, rest) = (Vector(widening: mark.prototype), Vector(widening: mark.surroundings))
      return mark.box.area > Rule.fills ? 0 : object.unit.dot(rest.unit)
    }
    let usual = own.count > 1 ? own.spaced(Rule.usualViews).map(nearest).mean : 1
    if usual < max(Rule.inCommon, merging.mean) { return (general + [Advice(.noCommonObject)], []) }
    let each = zip(new, merging).map { row, merges -> AdviceCode? in
      if own.count > 2, nearest(row) < Rule.unlike * usual { return .unlikeOthers }
      return marks[row].box.area < Rule.leastArea || merges > Rule.merges ? .tooSmall : nil
    }
    return (general + neighbour(of: new), each)
  }

  /// Whole photos share their rooms, so without crops only a very close object is named.
  private func neighbour(of new: [Int]) -> [Advice] {
    let lesson = scaledCentre(new)
    var likenesses: Vector = examples.classes.members.map { scaledCentre($0).dot(lesson) }
    likenesses[examples.classes[new[0]]] = -1
    let (best, hasCrops) = (likenesses.argmax, marks != nil)
    if likenesses[best] >= (hasCrops ? Rule.sameObject : Rule.sameWholePhoto) {
      return [Advice(.alreadyTaught, label: labels[best])]
    }
    let isConfusable = hasCrops && likenesses[best] >= Rule.confusable
    return isConfusable ? [Advice(.confusable, label: labels[best])] : []
  }

  /// The photos' centre, over the root of the mean cosine between two of them.
  private func scaledCentre(_ rows: [Int]) -> Vector {
    let (centre, count) = (Vector(meanOf: rows.map(unit)), Double(rows.count))
    let agreement: Double = count > 1 ? (count * centre.dot(centre) - 1) / (count - 1) : 1
    let bounded = min(max(agreement, Rule.leastAgreement), Rule.mostAgreement)
    return centre.scaled(by: 1 / bounded.squareRoot())
  }

  private func unit(_ row: Int) -> Vector { examples.embedding(at: row).unit }
}

extension Evidence {
  init(_ learned: Learned) {
    let (classifier, knowledge) = (
      learned.profile.contents.classifier, learned.profile.contents.knowledge
    )
    self.init(
      labels: classifier.labels,
      rows: Dictionary(zip(learned.context.map { [$0.label, $0.name] }, 0...)) { $1 },
      examples: knowledge?.crops ?? classifier.examples, views: classifier.views,
      marks: knowledge?.marks)
  }
}

/// The constants, which were chosen on the validation splits.
private enum Rule {
  static let leastSharpness = 0.24
  /// Of the model's image size, for a photo's shorter side.
  static let leastSide = 0.4
  static let leastArea = 0.045
  /// With this cosine between its cells and its surroundings', an object was too small to be seen.
  static let merges = 0.65
  /// A box with more of its frame than this has too few surroundings to tell.
  static let fills = 0.5

  // For a photo's cosine to the nearest other view of its object: their mean, and a share of that.
  static let inCommon = 0.38
  static let unlike = 0.6
  static let usualViews = 20

  // For the mean cosine between two objects' photos, as a share of that among each one's own.
  static let sameObject = 0.82
  static let sameWholePhoto = 0.92
  static let confusable = 0.7
  static let leastAgreement = 0.35
  static let mostAgreement = 0.85
}
