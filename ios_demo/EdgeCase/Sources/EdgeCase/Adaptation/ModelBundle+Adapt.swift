extension ModelBundle {
  /// Learns the classes in `photos`. Cancelling the task stops it within one photo.
  public func adapt(
    _ photos: [String: [Photo]], options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile {
    let settings = try AdaptationSettings(options, defaults: manifest.defaults)
    let context = try Context.ordered(photos)
    let first = try await pass(0, over: context, after: nil, settings, progress)
    return try await finish(after: first, over: context, settings, progress)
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
  /// The first pass runs on each photo as it arrives, so only the later ones are left to wait for.
  /// They need the photos again, so each is held at the model's size until then. An error that the
  /// sequence throws is passed on.
  public func adapt<Photos: AsyncSequence & Sendable>(
    asTaken photos: Photos, options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile where Photos.Element == LabelledPhoto {
    let settings = try AdaptationSettings(options, defaults: manifest.defaults)
    var first = Pass(bundle: self, strength: settings.strength)
    var held: [String: [Photo]] = [:]
    var count = 0
    for try await taken in photos {
      count += 1
      try Context.checkCount(count)
      try Labels.check(taken.label)
      let square = try taken.photo.square(side: manifest.imageSize)
      held[taken.label, default: []].append(try square.photo())
      try Limits.enforce("The context", has: held.count, "classes", limit: Limits.classes)
      try await first.add(square, label: taken.label)
      progress?(AdaptationProgress(done: count, total: count * settings.passes))
    }
    // An `AsyncStream` answers cancellation by ending, which must not pass for the last photo.
    try Task.checkCancellation()
    return try await finish(after: first, over: Context.ordered(held), settings, progress)
  }

  private func pass(
    _ number: Int, over context: [LabelledPhoto], after previous: Pass?,
    _ settings: AdaptationSettings, _ progress: AdaptationProgress.Handler?
  ) async throws -> Pass {
    var pass = Pass(bundle: self, strength: settings.strength, after: previous)
    for (done, entry) in zip((number * context.count + 1)..., context) {
      try await pass.add(entry.photo.square(side: manifest.imageSize), label: entry.label)
      progress?(AdaptationProgress(done: done, total: settings.passes * context.count))
    }
    return pass
  }

  private func finish(
    after first: Pass, over context: [LabelledPhoto],
    _ settings: AdaptationSettings, _ progress: AdaptationProgress.Handler?
  ) async throws -> Profile {
    var last = first
    for number in 1..<settings.passes {
      last = try await pass(number, over: context, after: last, settings, progress)
    }
    let (labels, examples) = try last.examples()
    let classifier = try Classifier(
      fitting: settings.head, labels: labels, examples: examples, defaults: manifest.defaults)
    let contents = ProfileData(
      model: manifest.identity, passes: settings.passes, strength: settings.strength,
      gammas: last.gammas, classifier: classifier)
    return Profile(contents, bundle: self)
  }
}
