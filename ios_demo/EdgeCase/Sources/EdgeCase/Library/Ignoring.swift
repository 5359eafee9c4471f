extension Learned {
  /// The same, made to refuse these photos. They have no say in the gammas, the head or the detector,
  /// and an embedding is kept for as long as its gammas.
  ///
  /// - Parameter progress: Told how many of the photos are done.
  func ignoring(
    _ photos: [LabelledPhoto], before: Learned?, bundle: ModelBundle, progress: (Int) -> Void
  ) async throws -> Learned {
    func row(_ photo: Photo, gammas: [Float], _ embed: Embed) async throws -> Vector {
      let square = try photo.square(side: bundle.manifest.imageSize)
      return Vector(widening: try await embed(bundle.graphs, square, gammas))
    }
    func kept(_ rows: [Vector]?, if isSame: Bool) -> [LabelledPhoto.Key: Vector] {
      isSame ? Dictionary(zip(before?.ignored ?? [], rows ?? [])) { $1 } : [:]
    }
    let (old, keys) = (before?.profile.contents, photos.map(\.key))
    var new = profile.contents
    var wholes = kept(old?.ignored, if: old?.gammas == new.gammas)
    var crops = kept(old?.ignoredCrops, if: old?.knowledge?.gammas == new.knowledge?.gammas)
    for (done, entry) in zip(1..., photos) {
      if wholes[entry.key] == nil {
        wholes[entry.key] = try await row(entry.photo, gammas: new.gammas, Graphs.embedding)
      }
      if let gammas = new.knowledge?.gammas, crops[entry.key] == nil {
        // Each is marked alone, since the ignored photos show many things.
        let box = try await Marks.of([entry.photo], wanted: [0], bundle: bundle, didMark: {})[0].box
        crops[entry.key] = try await row(entry.photo.with(region: box), gammas: gammas, Details.of)
      }
      progress(done)
    }
    (new.ignored, new.ignoredCrops) = (
      keys.compactMap { wholes[$0] }, keys.compactMap { crops[$0] }
    )
    return Learned(context: context, profile: Profile(new, bundle: bundle), ignored: keys)
  }
}
