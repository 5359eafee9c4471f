import Foundation

/// An element type of a tensor. Every platform that we run on is little-endian, as the files are.
protocol TensorElement: Numeric, BitwiseCopyable {
  static var dtype: String { get }
}

extension Float: TensorElement { static var dtype: String { "F32" } }
extension Int32: TensorElement { static var dtype: String { "I32" } }
extension UInt8: TensorElement { static var dtype: String { "U8" } }

/// A safetensors file: the length of a JSON header, the header, and then the tensors' bytes.
struct TensorFile {
  struct Tensor {
    let dtype: String
    let shape: [Int]
    let bytes: Data
  }

  private static let lengthSize = MemoryLayout<UInt64>.size

  var tensors: [String: Tensor] = [:]

  /// The JSON record in a file's header, even if the tensors after it are cut short.
  static func record(in data: Data) throws -> Data {
    Data(try JSON.decode(Header.self, from: split(data).header).metadata.record.utf8)
  }

  static func decode(_ data: Data) throws -> TensorFile {
    let (header, body) = try split(data)
    let entries = try JSON.decode([String: IfKnown<Entry>].self, from: header)
      .filter { $0.key != Header.CodingKeys.metadata.rawValue }
      .map { name, entry in
        guard let entry = entry.value, entry.offsets.count == 2 else { throw Flaw(key: name) }
        return (name, entry)
      }
    var file = TensorFile()
    var end = 0
    for (name, entry) in entries.sorted(by: { $0.1.span < $1.1.span }) {
      let (start, stop) = entry.span
      try Flaw.unless(
        start == end && start <= stop && stop <= body.count, "Its '\(name)' is out of place.")
      file.tensors[name] = Tensor(
        dtype: entry.dtype, shape: entry.shape, bytes: body.dropFirst(start).prefix(stop - start))
      end = stop
    }
    try Flaw.unless(end == body.count, "It has bytes after its last tensor.")
    return file
  }

  func encoded(record: Data) throws -> Data {
    let metadata = Metadata(record: String(decoding: record, as: UTF8.self))
    var header = [Header.CodingKeys.metadata.rawValue: Item.metadata(metadata)]
    var body = Data()
    for (name, tensor) in tensors.sorted(by: { $0.key < $1.key }) {
      let offsets = [body.count, body.count + tensor.bytes.count]
      header[name] = .tensor(Entry(dtype: tensor.dtype, shape: tensor.shape, offsets: offsets))
      body += tensor.bytes
    }
    let encoder = JSONEncoder()
    encoder.outputFormatting = .sortedKeys
    var json = try encoder.encode(header)
    // Readers that map the file need its tensors aligned.
    while !json.count.isMultiple(of: Self.lengthSize) { json.append(UInt8(ascii: " ")) }
    return withUnsafeBytes(of: UInt64(json.count)) { Data($0) } + json + body
  }

  mutating func set<Element: TensorElement>(_ name: String, _ values: [Element], shape: [Int]) {
    tensors[name] = Tensor(
      dtype: Element.dtype, shape: shape, bytes: values.withUnsafeBytes { Data($0) })
  }

  /// The values of a tensor that must have this type and shape.
  func values<Element: TensorElement>(_ name: String, shape: [Int]) throws -> [Element] {
    guard let tensor = tensors[name],
      tensor.dtype == Element.dtype, tensor.shape == shape,
      tensor.bytes.count == shape.reduce(MemoryLayout<Element>.size, *)
    else { throw Flaw("Its '\(name)' is missing, or is not \(Element.dtype) of shape \(shape).") }
    var values = [Element](repeating: 0, count: shape.reduce(1, *))
    values.withUnsafeMutableBytes { _ = tensor.bytes.copyBytes(to: $0) }
    return values
  }

  /// How many values a float32 tensor has room for, whatever its header says.
  func floatCount(_ name: String) -> Int {
    (tensors[name]?.bytes.count ?? 0) / MemoryLayout<Float>.size
  }

  func finite(_ name: String, shape: [Int]) throws -> [Float] {
    let values: [Float] = try self.values(name, shape: shape)
    try Flaw.unless(values.allSatisfy(\.isFinite), "Its '\(name)' is not finite.")
    return values
  }

  private static func split(_ data: Data) throws -> (header: Data, body: Data) {
    try Flaw.unless(data.count >= lengthSize, "It is cut short.")
    let length = data.withUnsafeBytes { $0.loadUnaligned(as: UInt64.self) }
    let rest = data.dropFirst(lengthSize)
    try Flaw.unless(length <= rest.count, "It is cut short, or is not a safetensors file.")
    return (Data(rest.prefix(Int(length))), rest.dropFirst(Int(length)))
  }

  private struct Header: Decodable {
    enum CodingKeys: String, CodingKey { case metadata = "__metadata__" }

    let metadata: Metadata
  }

  private struct Metadata: Codable {
    enum CodingKeys: String, CodingKey { case record = "edge_case" }

    let record: String
  }

  private struct Entry: Codable {
    let dtype: String
    let shape: [Int]
    let offsets: [Int]

    var span: (Int, Int) { (offsets[0], offsets[1]) }

    private enum CodingKeys: String, CodingKey {
      case dtype, shape
      case offsets = "data_offsets"
    }
  }

  private enum Item: Encodable {
    case metadata(Metadata)
    case tensor(Entry)

    func encode(to encoder: any Encoder) throws {
      switch self {
      case .metadata(let metadata): try metadata.encode(to: encoder)
      case .tensor(let entry): try entry.encode(to: encoder)
      }
    }
  }
}
