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
  private let classes: [Int]
  /// The product of two is their likeness.
  private let units: [Vector]
  private let views: [Int]
  private let marks: [Mark]?
  private let objects: [Centre]

  init(
    labels: [String], rows: [[String]: Int], wholes: Examples, crops: Examples?, views: [Int],
    marks: [Mark]?
  ) {
    (self.labels, self.rows, self.views, self.marks) = (labels, rows, views, marks)
    let units = wholes.classes.indices.map { row -> Vector in
      let whole = wholes.embedding(at: row).unit
      guard let crop = crops?.embedding(at: row) else { return whole }
      return whole.scaled(by: Rule.wholeShare.squareRoot())
        + crop.scaled(by: (1 - Rule.wholeShare).squareRoot())
    }
    (classes, self.units) = (wholes.classes, units)
    objects = classes.members.map { Centre(of: $0.map { units[$0] }) }
  }

  /// The advice on a lesson as a set, and what is wrong with each of its rows.
  fileprivate func judge(_ new: [Int], seen: Int) -> (general: [Advice], each: [AdviceCode?]) {
    // The first photo of each of the object's views.
    var seenViews: Set = [Views.noView]
    let index = classes[new[0]]
    let own = views.indices.filter { classes[$0] == index && seenViews.insert(views[$0]).inserted }
    let general = own.count == 1 && seen > 1 ? [Advice(.sameView)] : []
    guard let marks else { return (general + neighbour(of: new), []) }

    let merging: Vector = new.map { marks[$0] }.map { mark in
      let (object, rest) = (Vector(widening: mark.prototype), Vector(widening: mark.surroundings))
      return mark.box.area > Rule.fills ? 0 : object.unit.dot(rest.unit)
    }
    let chances: Vector = new.map { chance(of: units[$0], without: [index]) }
    let usual = own.spaced(Rule.usualViews).map { nearest(to: $0, among: own) }
    let margin: Double = Rule.inCommon + Rule.ofMerging * merging.mean
    let hasObject = own.count == 1 || usual.map(\.highest).median >= chances.mean + margin
    let typical: Double = usual.map(\.mean).median
    let each = new.indices.map { at -> AdviceCode? in
      let least: Double = chances[at] + Rule.unlike + Rule.unlikeOfUsual * (typical - chances[at])
      let likeness: Double = nearest(to: new[at], among: own).mean
      if own.count > 2, likeness < min(least, typical - Rule.leastBelow) { return .unlikeOthers }
      let isSmall = marks[new[at]].box.area < Rule.leastArea || merging[at] > Rule.merges
      return hasObject && isSmall ? .tooSmall : nil
    }
    return (general + (hasObject ? neighbour(of: new) : [Advice(.noCommonObject)]), each)
  }

  /// The likenesses to the nearest of `own` that show other views.
  private func nearest(to row: Int, among own: [Int]) -> Vector {
    let likenesses: Vector = own.map { views[$0] == views[row] ? -1 : units[$0].dot(units[row]) }
    return likenesses.sorted().suffix(min(Rule.nearest, own.count - 1))
  }

  /// The mean likeness to the photos of all objects but some.
  private func chance(of unit: Vector, without leftOut: [Int]) -> Double {
    var (total, count) = (Rule.chance * Rule.chancePhotos, Rule.chancePhotos)
    for (index, object) in objects.enumerated() where !leftOut.contains(index) {
      total += object.count * object.mean.dot(unit)
      count += object.count
    }
    return min(total / count, Rule.mostChance)
  }

  /// Whole photos share their rooms, so without crops only a very close object is named.
  private func neighbour(of new: [Int]) -> [Advice] {
    let (index, lesson) = (classes[new[0]], Centre(of: new.map { units[$0] }))
    let between: Vector = objects.map { $0.mean.dot(lesson.mean) }
    let within: Vector = objects.map { ($0.agreement * lesson.agreement).squareRoot() }
    let closeness = between.minus(within.scaled(by: Rule.ofAgreement))
    let others = labels.indices.filter { $0 != index }
    guard let best = others.max(by: { closeness[$0] < closeness[$1] }) else { return [] }
    if within[best] - between[best] <= Rule.sameObject {
      return [Advice(.alreadyTaught, label: labels[best])]
    }
    let least: Double = chance(of: lesson.mean, without: [index, best]) + Rule.aboveChance
    let next: Double = others.filter { $0 != best }.map { between[$0] }.reduce(Rule.chance, max)
    let isClose = closeness[best] + Rule.ofLead * (between[best] - next) >= Rule.confusable
    let isConfusable = marks != nil && isClose && between[best] >= least
    return isConfusable ? [Advice(.confusable, label: labels[best])] : []
  }
}

/// The mean of some photos at length 1, and the mean likeness between two of them.
private struct Centre {
  let mean: Vector
  let count: Double
  let agreement: Double

  init(of units: [Vector]) {
    (mean, count) = (Vector(meanOf: units), Double(units.count))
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

  /// Two photos' *likeness* is a cosine. This share is the whole photos', as a box may be wrong.
  static let wholeShare = 0.3

  // A photo's *chance* is its mean likeness to other objects' photos. There may be none, so a few
  // more are taken to have the first value. More than the most would mean that they are look-alikes.
  static let chance = 0.5
  static let chancePhotos = 2.0
  static let mostChance = 0.58

  // For the likeness to the object's nearest other views. *Usual* is the median over its views.
  static let usualViews = 20
  static let nearest = 3
  // The usual nearest must be this far above chance, and more where the photos may share a table.
  static let inCommon = 0.025
  static let ofMerging = 0.15
  // A photo must be this far above chance, and this share of the way to the usual.
  static let unlike = 0.02
  static let unlikeOfUsual = 0.35
  /// Where no two photos are alike, none is the odd one.
  static let leastBelow = 0.002

  // For the mean likeness between two objects' photos. Their *agreement* is that among their own.
  static let confusable = 0.44
  static let ofAgreement = 0.3
  static let aboveChance = 0.12
  /// Finding is readier to take a thing for an object the more that one leads all others.
  static let ofLead = 0.1
  /// The largest shortfall.
  static let sameObject = 0.04
  static let leastAgreement = 0.25
  static let mostAgreement = 0.85
}
