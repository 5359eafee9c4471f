extension ModelBundle {
  /// Learns the classes in `photos`. Cancelling the task stops it within one photo.
  public func adapt(
    _ photos: [String: [Photo]], options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile {
    let settings = try AdaptationSettings(options, manifest: manifest)
    return try await Learner(bundle: self, settings: settings)
      .learn(Context.ordered(photos), progress: progress)
  }

  /// Learns from sequences that can be read only once, or that reuse one buffer.
  ///
  /// Each photo is reduced before the next is asked for.
  public func adapt(
    _ photos: [String: some Sequence<Photo>], options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile {
    _ = try AdaptationSettings(options, manifest: manifest)
    var held: [String: [Photo]] = [:]
    for label in try Labels.inOrder(photos.keys) {
      let count = held.values.joined().count
      held[label] = try photos[label].map { sequence in
        try Context.map(sequence, of: label, after: count, in: "The context") {
          try $0.kept(side: manifest.imageSize, whole: options.find)
        }
      }
    }
    return try await adapt(held, options: options, progress: progress)
  }

  /// Learns from photos as they are taken, and returns when the sequence ends.
  ///
  /// Each photo is reduced as it arrives, and is held until then. By default the
  /// graphs run at the end, since only the whole context shows which photos make a fair sample.
  /// With ``AdaptationOptions/passes``, the first pass runs on each photo as it arrives. An error
  /// that the sequence throws is passed on.
  public func adapt<Photos: AsyncSequence & Sendable>(
    asTaken photos: Photos, options: AdaptationOptions = AdaptationOptions(),
    progress: AdaptationProgress.Handler? = nil
  ) async throws -> Profile where Photos.Element == LabelledPhoto {
    let settings = try AdaptationSettings(options, manifest: manifest)
    var first = settings.passes.map { _ in Pass(bundle: self, strength: settings.strength) }
    var held: [String: [Photo]] = [:]
    var count = 0
    for try await taken in photos {
      count += 1
      try Context.checkCount(count)
      try Labels.check(taken.label)
      let photo = try taken.photo.kept(side: manifest.imageSize, whole: settings.find)
      held[taken.label, default: []].append(photo)
      try Limits.enforce("The context", has: held.count, "classes", limit: Limits.classes)
      try await first?.add(photo.square(side: manifest.imageSize), label: taken.label)
      let steps = settings.passes.map { $0 * count } ?? count + min(count, Sample.size)
      let total = steps + (first == nil ? count : 0) + (settings.find ? count + steps : 0)
      progress?(AdaptationProgress(done: count, total: total))
    }
    // An `AsyncStream` answers cancellation by ending, which must not pass for the last photo.
    try Task.checkCancellation()
    return try await Learner(bundle: self, settings: settings)
      .learn(Context.ordered(held), first: first, done: count, progress: progress)
  }
}
