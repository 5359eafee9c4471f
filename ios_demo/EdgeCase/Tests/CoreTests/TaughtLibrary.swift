import XCTest

@testable import EdgeCase

/// A new library that knows "a" by the noise photos 1 and 2, and "b" by photo 3.
struct TaughtLibrary {
  static let counts = ["a": 2, "b": 1]

  let store: LibraryStore
  let bundle: ModelBundle
  let library: Library

  var folder: URL { store.folder }
  var index: URL { store.url(LibraryStore.indexName) }
  var spare: URL { store.url(LibraryStore.spareName) }

  init(in folder: URL) async throws {
    store = LibraryStore(folder: folder)
    bundle = try await Fixtures.bundle()
    library = try await Library(folder: folder, bundle: bundle)
    try await library.add("a", photos: Fixtures.noise(1, 2))
    try await library.add("b", photos: Fixtures.noise(3))
  }

  func reopen(dropDamaged: Bool = false, recover: Bool = false) async throws -> Library {
    try await Library(folder: folder, bundle: bundle, dropDamaged: dropDamaged, recover: recover)
  }

  /// Where a noise photo is stored.
  func photo(_ seed: Int) throws -> URL {
    store.url(Sha256.of(try GeneratedPhotos.pixels(seed: seed, side: 40).ppm) + ".ppm")
  }

  func profile() throws -> URL { store.url(try XCTUnwrap(store.readIndex().profileFile)) }
}

extension Library {
  var counts: [String: Int] {
    get async { await profile?.photoCounts ?? [:] }
  }
}

/// The permissions that occur among the files in `folder`.
func modes(in folder: URL) throws -> Set<Int?> {
  let modes = try snapshot(folder).keys.map {
    try FileManager.default.attributesOfItem(atPath: "\(folder.path)/\($0)")[.posixPermissions]
  }
  return Set(modes.map { ($0 as? NSNumber)?.intValue })
}
