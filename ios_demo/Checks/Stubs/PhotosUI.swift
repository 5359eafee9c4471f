import SwiftUI

public enum PHPickerFilter: Sendable { case images, videos }

public struct PhotosPickerItem: Hashable, Sendable {
  public func loadTransferable<Value: Transferable>(type: Value.Type) async throws -> Value? { nil }
}

public struct PhotosPicker: PrimitiveView {
  nonisolated public init(
    _ title: LocalizedStringKey, selection: Binding<[PhotosPickerItem]>,
    maxSelectionCount: Int? = nil, matching: PHPickerFilter? = nil
  ) {}
  nonisolated public init(
    _ title: LocalizedStringKey, selection: Binding<PhotosPickerItem?>,
    matching: PHPickerFilter? = nil
  ) {}
}
