// Core Transferable, which SwiftUI passes on.

public enum UTType: Sendable { case movie }

public protocol TransferRepresentation: Sendable {}

public protocol Transferable {
  associatedtype Representation: TransferRepresentation

  static var transferRepresentation: Representation { get }
}

public struct ReceivedTransferredFile: Sendable {
  public let file: URL
}

public struct FileRepresentation<Item: Transferable>: TransferRepresentation {
  public init(
    importedContentType: UTType,
    importing: @escaping @Sendable (ReceivedTransferredFile) async throws -> Item
  ) {}
}

extension Data: Transferable {
  public static var transferRepresentation: FileRepresentation<Data> { fatalError() }
}
