// Strays are photos in a library's folder that its index does not name. A restored backup leaves
// the later photos so, and then only the spare index knows their labels.

extension LibraryIndex {
  /// Those of the `strays` that this spare knows.
  func labelled(_ strays: Set<String>) -> Objects {
    objects.mapValues { $0.filter { strays.contains($0.file) } }.filter { !$0.value.isEmpty }
  }
}

extension LibraryIndex.Objects {
  /// Each label's photos here, and then its photos in `more`.
  func joined(with more: Self) -> Self {
    merging(more.filter { !$0.value.isEmpty }, uniquingKeysWith: +)
  }

  /// The strays of a renamed object follow it, and those of a removed one lose their label.
  func afterEdit(from old: Self, to new: Self) -> Self {
    func successor(of label: String) -> String? {
      guard let photos = old.taught[label], new[label] == nil else { return label }
      let files = Set(photos.map(\.file))
      let added = new.taught.filter { old[$0.key] == nil }
      return added.filter { !files.isDisjoint(with: $0.value.map(\.file)) }.keys.min()
    }
    let kept = compactMap { label, photos in successor(of: label).map { ($0, photos) } }
    return Self(kept, uniquingKeysWith: +)
  }
}
