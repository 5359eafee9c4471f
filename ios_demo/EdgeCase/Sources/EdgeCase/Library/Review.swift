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
  /// By label and file.
  let rows: [[String]: Int]

  private let labels: [String]
  private let wholes: Examples
  /// Of the crops if the profile can find, and otherwise of the whole photos.
  private let examples: Examples
  private let views: [Int]
  private let marks: [Mark]?
  private let objects: [Centre]

  init(
    labels: [String], rows: [[String]: Int], wholes: Examples, crops: Examples?, views: [Int],
    marks: [Mark]?
  ) {
    (self.labels, self.rows, self.wholes) = (labels, rows, wholes)
    (examples, self.views, self.marks) = (crops ?? wholes, views, marks)
    objects = wholes.classes.members.map { Centre(of: $0, in: crops ?? wholes) }
  }

  /// The advice on a lesson as a set, and what is wrong with each of its rows.
  fileprivate func judge(_ new: [Int], seen: Int) -> (general: [Advice], each: [AdviceCode?]) {
    // The first photo of each of the object's views.
    var seenViews: Set = [Views.noView]
    let own = views.indices.filter {
      examples.classes[$0] == examples.classes[new[0]] && seenViews.insert(views[$0]).inserted
    }
    let general = own.count == 1 && seen > 1 ? [Advice(.sameView)] : []
    guard let marks else { return (general + neighbour(of: new), []) }

    let ownUnits = own.map(mixed)
    func nearest(_ row: Int) -> Double {
      let photo = mixed(row)
      return zip(own, ownUnits).map { views[$0] == views[row] ? -1 : photo.dot($1) }.highest
    }
    let merging: Vector = new.map { marks[$0] }.map { mark in
      let (object, rest) = (Vector(widening: mark.prototype), Vector(widening: mark.surroundings))
      return mark.box.area > Rule.fills ? 0 : object.unit.dot(rest.unit)
    }
    let usual = own.count > 1 ? own.spaced(Rule.usualViews).map(nearest).median : 1
    let hasObject = usual >= max(Rule.inCommon, Rule.ofMerging * merging.mean)
    let least = min(Rule.unlike + Rule.unlikeOfUsual * usual, Rule.mostOfUsual * usual)
    let each = zip(new, merging).map { row, merges -> AdviceCode? in
      if own.count > 2, nearest(row) < least { return .unlikeOthers }
      let isSmall = marks[row].box.area < Rule.leastArea || merges > Rule.merges
      return hasObject && isSmall ? .tooSmall : nil
    }
    return (general + (hasObject ? neighbour(of: new) : [Advice(.noCommonObject)]), each)
  }

  /// The product of two of these is a mix of the crops' cosine and the whole photos'.
  private func mixed(_ row: Int) -> Vector {
    examples.embedding(at: row).unit.scaled(by: (1 - Rule.wholeShare).squareRoot())
      + wholes.embedding(at: row).unit.scaled(by: Rule.wholeShare.squareRoot())
  }

  /// Whole photos share their rooms, so without crops only a very close object is named.
  private func neighbour(of new: [Int]) -> [Advice] {
    let lesson = Centre(of: new, in: examples)
    let between: Vector = objects.map { $0.mean.dot(lesson.mean) }
    let within: Vector = objects.map { ($0.agreement * lesson.agreement).squareRoot() }
    let shares: Vector = zip(between, within).map(/)
    let others = labels.indices.filter { $0 != examples.classes[new[0]] }
    guard let best = others.max(by: { shares[$0] < shares[$1] }) else { return [] }
    let hasCrops = marks != nil
    if within[best] - between[best] <= (hasCrops ? Rule.sameObject : Rule.sameWholePhoto) {
      return [Advice(.alreadyTaught, label: labels[best])]
    }
    let rest: Vector = others.filter { $0 != best }.map { shares[$0] } + [Rule.usualShare]
    let isConfusable = hasCrops && shares[best] >= Rule.confusable + Rule.ofUsual * rest.median
    return isConfusable ? [Advice(.confusable, label: labels[best])] : []
  }
}

/// The mean of some photos at length 1, and the mean cosine between two of them.
private struct Centre {
  let mean: Vector
  let agreement: Double

  init(of rows: [Int], in examples: Examples) {
    mean = Vector(meanOf: rows.map { examples.embedding(at: $0).unit })
    let count = Double(rows.count)
    let pairs: Double = count > 1 ? (count * mean.dot(mean) - 1) / (count - 1) : 1
    agreement = min(max(pairs, Rule.leastAgreement), Rule.mostAgreement)
  }
}

extension Evidence {
  init(_ learned: Learned) {
    let (classifier, knowledge) = (
      learned.profile.contents.classifier, learned.profile.contents.knowledge
    )
    self.init(
      labels: classifier.labels,
      rows: Dictionary(zip(learned.context.map { [$0.label, $0.name] }, 0...)) { $1 },
      wholes: classifier.examples, crops: knowledge?.crops, views: classifier.views,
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

  // For a photo's cosine to the nearest other view of its object. *Usual* is their median.
  static let inCommon = 0.29
  static let unlike = 0.13
  static let unlikeOfUsual = 0.3
  /// Where no two photos are alike, none is the odd one.
  static let mostOfUsual = 0.7
  static let usualViews = 20
  /// Where the boxes are much like their surroundings, the photos may share only a table.
  static let ofMerging = 0.75
  /// Of that cosine, the share that is between the whole photos, since a learned box may be wrong.
  static let wholeShare = 1.0 / 3

  // For the mean cosine between two objects' photos, against that among each one's own. The least
  // share is the first, plus the second times the median share of the other objects and the third.
  static let confusable = 0.55
  static let ofUsual = 0.5
  static let usualShare = 0.3
  // The largest shortfalls.
  static let sameObject = 0.08
  static let sameWholePhoto = 0.04
  static let leastAgreement = 0.25
  static let mostAgreement = 0.85
}
