extension ModelBundle {
  /// Learns the classes in `photos`. Cancelling the task stops it within one photo.
  public func adapt(
    _ photos: [String: [Photo]], options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile {
    let settings = try AdaptationSettings(options, defaults: manifest.defaults)
    return try await finish(Context.ordered(photos), settings, progress)
  }

  /// Learns from sequences that can be read only once, or that reuse one buffer.
  ///
  /// Each photo is reduced to the model's size before the next is asked for.
  public func adapt(
    _ photos: [String: some Sequence<Photo>], options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile {
    _ = try AdaptationSettings(options, defaults: manifest.defaults)
    var held: [String: [Photo]] = [:]
    for label in try Labels.inOrder(photos.keys) {
      let count = held.values.joined().count
      held[label] = try photos[label].map { sequence in
        try Context.map(sequence, of: label, after: count, in: "The context") {
          try $0.square(side: manifest.imageSize).photo()
        }
      }
    }
    return try await adapt(held, options: options, progress: progress)
  }

  /// Learns from photos as they are taken, and returns when the sequence ends.
  ///
  /// Each photo is reduced to the model's size as it arrives, and is held until then. By default the
  /// graphs run at the end, since only the whole context shows which photos make a fair sample.
  /// With ``AdaptationOptions/passes``, the first pass runs on each photo as it arrives. An error
  /// that the sequence throws is passed on.
  public func adapt<Photos: AsyncSequence & Sendable>(
    asTaken photos: Photos, options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile where Photos.Element == LabelledPhoto {
    let settings = try AdaptationSettings(options, defaults: manifest.defaults)
    var first = settings.passes.map { _ in Pass(bundle: self, strength: settings.strength) }
    var held: [String: [Photo]] = [:]
    var count = 0
    for try await taken in photos {
      count += 1
      try Context.checkCount(count)
      try Labels.check(taken.label)
      let square = try taken.photo.square(side: manifest.imageSize)
      held[taken.label, default: []].append(try square.photo())
      try Limits.enforce("The context", has: held.count, "classes", limit: Limits.classes)
      try await first?.add(square, label: taken.label)
      let total = settings.passes.map { $0 * count } ?? 2 * count + min(count, Sample.size)
      progress?(AdaptationProgress(done: count, total: total))
    }
    // An `AsyncStream` answers cancellation by ending, which must not pass for the last photo.
    try Task.checkCancellation()
    return try await finish(Context.ordered(held), settings, progress, done: count, first: first)
  }

  /// - Parameters:
  ///   - done: The steps that `progress` has been told of.
  ///   - first: The first pass, if that has run.
  private func finish(
    _ context: [LabelledPhoto], _ settings: AdaptationSettings,
    _ progress: AdaptationProgress.Handler?, done: Int = 0, first: Pass? = nil
  ) async throws -> Profile {
    func report(_ step: Int, of total: Int) {
      progress?(AdaptationProgress(done: done + step, total: done + total))
    }
    let adaptation: Adaptation
    if let passes = settings.passes {
      adaptation = try await Pass.adapt(
        context, passes: passes, first: first, bundle: self, strength: settings.strength,
        progress: report)
    } else {
      adaptation = try await Sample(bundle: self, strength: settings.strength)
        .adapt(context, progress: report)
    }
    let classifier = try Classifier(
      fitting: settings.head, labels: adaptation.labels, photos: adaptation.examples,
      blank: adaptation.blank, defaults: manifest.defaults, background: background)
    let contents = ProfileData(
      model: manifest.identity, passes: settings.passes, strength: settings.strength,
      gammas: adaptation.gammas, classifier: classifier)
    return Profile(contents, bundle: self)
  }
}
