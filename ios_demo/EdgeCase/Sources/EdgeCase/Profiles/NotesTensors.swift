/// The tensors that let an edit build on a profile. `docs/formats.md` describes them.
extension TensorFile {
  mutating func set(_ notes: Notes?, group: String) {
    guard let notes else { return }
    for (name, flags) in [("blank", notes.blank), ("sampled", notes.sampled)] {
      set("\(group).\(name)", flags.map { Int32($0 ? 1 : 0) }, shape: [flags.count])
    }
    set("\(group).drift", [Float(notes.drift)], shape: [1])
  }

  /// A group is whole or absent.
  func notes(group: String, photos: Int) throws -> Notes? {
    let names = ["blank", "sampled", "drift"].map { "\(group).\($0)" }
    guard names.contains(where: { tensors[$0] != nil }) else { return nil }
    func flags(_ name: String) throws -> [Bool] {
      try (values(name, shape: [photos]) as [Int32]).map { $0 != 0 }
    }
    return try Notes(
      blank: flags(names[0]), sampled: flags(names[1]),
      drift: Double(finite(names[2], shape: [1])[0]))
  }
}
