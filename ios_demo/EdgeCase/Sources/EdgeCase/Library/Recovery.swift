import Foundation

/// The way back from an index that is lost, damaged or older than the photos beside it.
struct Recovery {
  /// The label of the photos whose own is not known.
  static let label = "Recovered"

  /// `library.json` if it can be read, else the spare, else an empty one.
  let index: LibraryIndex
  /// Whether `library.json` cannot be read.
  let isIndexLost: Bool

  private let store: LibraryStore
  private let spare: LibraryIndex?

  init(_ store: LibraryStore) throws {
    let main = try store.readable(LibraryStore.indexName)
    self.store = store
    spare = try store.readable(LibraryStore.spareName)
    index = main ?? spare ?? LibraryIndex(objects: [:], profile: nil)
    isIndexLost = main == nil
  }

  /// The index's objects, and every whole photo in the folder that it does not name.
  func objects() throws -> LibraryIndex.Objects {
    var names = try store.fileNames()
    // Without any index, nothing says that a pending photo was on its way out.
    if isIndexLost && spare == nil { names += names.compactMap(LibraryStore.name(ofPending:)) }
    let strays = try Set(names.filter(LibraryStore.isPhoto)).subtracting(index.files)
      .filter { try store.wholePhoto($0) != nil }
    let unknown = strays.subtracting(spare?.files ?? []).sorted().map { StoredPhoto(file: $0) }
    return index.objects.joined(with: spare?.labelled(strays) ?? [:])
      .joined(with: [Self.label: unknown])
  }

  /// Moves a damaged index out of the way of the new one.
  func keepDamagedIndex() throws {
    let (url, kept) = (store.url(LibraryStore.indexName), store.url(LibraryStore.damagedName))
    guard Disk.exists(url) else { return }
    try Disk.move(url, to: kept)
    chmod(kept.path, Disk.privateMode)
  }
}
