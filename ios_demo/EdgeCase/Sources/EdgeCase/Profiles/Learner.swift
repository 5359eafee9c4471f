/// A profile, and the context that it was learned from.
struct Learned {
  let context: [LabelledPhoto]
  let profile: Profile
  /// The photos that the profile ignores.
  var ignored: [LabelledPhoto.Key] = []

  /// Where the object is in each photo: as the user marked it, or else as learned.
  var boxes: [Box?] {
    context.indices.map { context[$0].photo.region ?? profile.contents.knowledge?.marks[$0].box }
  }

  /// Those that the profile was fitted on. A user's box comes from the context, unrounded.
  var marks: [Mark] {
    zip(context, profile.contents.knowledge?.marks ?? []).map {
      Mark(box: $0.photo.region ?? $1.box, prototype: $1.prototype, surroundings: $1.surroundings)
    }
  }
}

/// From a context to a profile, for ``ModelBundle`` and for a library's edits.
struct Learner {
  let bundle: ModelBundle
  let settings: AdaptationSettings

  /// The networks run only for what cannot be taken from `before`.
  ///
  /// - Parameters:
  ///   - first: The first pass, if that has run.
  ///   - done: The steps that `progress` has been told of.
  func learn(
    _ context: [LabelledPhoto], before: Learned? = nil, first: Pass? = nil, done: Int = 0,
    progress: AdaptationProgress.Handler?
  ) async throws -> Profile {
    let steps = try steps(for: context)
    let adapted = done + steps - (first == nil ? 0 : context.count)
    let total = try totalSteps(for: context) + adapted - steps
    func report(_ done: Int) { progress?(AdaptationProgress(done: done, total: total)) }

    let photos = try await adapt(context, earlier: earlierPhotos(before), first: first) {
      report(done + $0)
    }
    let classifier = try Classifier(
      fitting: settings.head, labels: photos.labels, photos: photos.examples, blank: photos.blank,
      defaults: bundle.manifest.defaults, background: bundle.background)
    var contents = ProfileData(
      model: bundle.manifest.identity, passes: settings.passes, strength: settings.strength,
      gammas: photos.gammas, classifier: classifier, notes: photos.notes)
    if settings.find {
      let marks = try await Knowledge.markAll(context, before: before, bundle: bundle) {
        report(adapted + $0 * context.count / $1)
      }
      let (crops, earlier) = (Self.crops(of: context, marks), earlierCrops(before))
      let closer = Sample(
        bundle: bundle, strength: settings.strength, peers: Marks.peers, embed: Details.of)
      let embedded = try await update(crops, earlier: earlier, sample: closer) {
        report(adapted + context.count + $0)
      }
      let turned = try await Turns.all(
        of: crops, embedded, earlier: earlier,
        turned: before?.profile.contents.knowledge?.turned ?? [], bundle: bundle
      ) {
        report(total - photos.labels.count + $0)
      }
      contents.knowledge = try Knowledge(
        marks: marks, crops: embedded, turned: turned, rooms: bundle.background.cells)
      contents.cropNotes = embedded.notes
    }
    return Profile(contents, bundle: bundle)
  }

  /// The total that `learn` reports, with no first pass.
  func totalSteps(for context: [LabelledPhoto]) throws -> Int {
    let steps = try steps(for: context)
    guard settings.find else { return steps }
    return try steps + context.count + sampleSteps(for: context) + Set(context.map(\.label)).count
  }

  /// The runs of a graph in one adaptation from scratch.
  private func steps(for context: [LabelledPhoto]) throws -> Int {
    try settings.passes.map { $0 * context.count } ?? sampleSteps(for: context)
  }

  private func sampleSteps(for context: [LabelledPhoto]) throws -> Int {
    Sample.choose(try Context.indexed(context.map(\.label)).classes).count + context.count
  }

  private func adapt(
    _ context: [LabelledPhoto], earlier: Earlier?, first: Pass?,
    progress: (_ done: Int) -> Void
  ) async throws -> Adaptation {
    if let passes = settings.passes {
      return try await Pass.adapt(
        context, passes: passes, first: first, bundle: bundle, strength: settings.strength,
        progress: progress)
    }
    let sample = Sample(bundle: bundle, strength: settings.strength)
    return try await update(context, earlier: earlier, sample: sample, progress: progress)
  }

  private func update(
    _ context: [LabelledPhoto], earlier: Earlier?, sample: Sample, progress: (_ done: Int) -> Void
  ) async throws -> Adaptation {
    let steps = try sampleSteps(for: context)
    let updated = try await earlier?.updated(to: context, sample: sample) {
      progress($0 * steps / $1)
    }
    if let updated { return updated }
    return try await sample.adapt(context, progress: progress)
  }

  private func earlierPhotos(_ before: Learned?) -> Earlier? {
    guard let before, case let old = before.profile.contents, old.strength == settings.strength,
      let notes = old.notes
    else { return nil }
    return Earlier(
      context: before.context, gammas: old.gammas, examples: old.classifier.examples, notes: notes)
  }

  private func earlierCrops(_ before: Learned?) -> Earlier? {
    guard let before, case let old = before.profile.contents, old.strength == settings.strength,
      let knowledge = old.knowledge, let notes = old.cropNotes
    else { return nil }
    return Earlier(
      context: Self.crops(of: before.context, before.marks), gammas: knowledge.gammas,
      examples: knowledge.crops, notes: notes)
  }

  /// The same photos, each cut down to its mark's box.
  private static func crops(of context: [LabelledPhoto], _ marks: [Mark]) -> [LabelledPhoto] {
    zip(context, marks).map { $0.with(region: $1.box) }
  }
}
