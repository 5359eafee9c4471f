public struct LocalizedStringKey: ExpressibleByStringInterpolation {
  public init(stringLiteral: String) {}
}

public enum ButtonRole: Sendable { case cancel, destructive }

public struct Text: PrimitiveView {
  nonisolated public init(verbatim: String) {}
  nonisolated public init(_ title: LocalizedStringKey) {}
  @_disfavoredOverload nonisolated public init<Title: StringProtocol>(_ title: Title) {}
}

public struct Label: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey, systemImage: String) {}
}

public struct Button: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey, action: @escaping @MainActor () -> Void) {}
  @_disfavoredOverload nonisolated public init<Title: StringProtocol>(
    _ title: Title, action: @escaping @MainActor () -> Void
  ) {}
  nonisolated public init(
    _ title: LocalizedStringKey, role: ButtonRole?, action: @escaping @MainActor () -> Void
  ) {}
  nonisolated public init(
    _ title: LocalizedStringKey, systemImage: String, action: @escaping @MainActor () -> Void
  ) {}
  nonisolated public init(
    _ title: LocalizedStringKey, systemImage: String, role: ButtonRole?,
    action: @escaping @MainActor () -> Void
  ) {}
}

public struct NavigationStack: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder root: () -> Content) {}
}

public struct Form: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder content: () -> Content) {}
}

public struct List: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder content: () -> Content) {}
}

public struct ScrollView: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder content: () -> Content) {}
}

public struct HStack: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder content: () -> Content) {}
}

public struct VStack: PrimitiveView {
  nonisolated public init<Content: View>(
    spacing: CGFloat? = nil, @ViewBuilder content: () -> Content
  ) {}
}

public struct Section: PrimitiveView {
  nonisolated public init<Content: View, Footer: View>(
    @ViewBuilder content: () -> Content, @ViewBuilder footer: () -> Footer
  ) {}
  nonisolated public init<Content: View>(
    _ title: LocalizedStringKey, @ViewBuilder content: () -> Content
  ) {}
  @_disfavoredOverload nonisolated public init<Title: StringProtocol, Content: View>(
    _ title: Title, @ViewBuilder content: () -> Content
  ) {}
}

public struct Picker: PrimitiveView {
  nonisolated public init<Selection: Hashable, Content: View>(
    _ title: LocalizedStringKey, selection: Binding<Selection>, @ViewBuilder content: () -> Content
  ) {}
}

public struct TabView: PrimitiveView {
  nonisolated public init<Selection: Hashable, Content: View>(
    selection: Binding<Selection>?, @ViewBuilder content: () -> Content
  ) {}
}

public struct ForEach: PrimitiveView {
  nonisolated public init<Data: RandomAccessCollection, ID: Hashable, Content: View>(
    _ data: Data, id: KeyPath<Data.Element, ID>,
    @ViewBuilder content: @escaping (Data.Element) -> Content
  ) {}
  nonisolated public init<Data: RandomAccessCollection, Content: View>(
    _ data: Data, @ViewBuilder content: @escaping (Data.Element) -> Content
  ) where Data.Element: Identifiable {}
}

public struct Toggle: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey, isOn: Binding<Bool>) {}
}

public struct TextField: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey, text: Binding<String>) {}
}

public struct ShareLink: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey, item: URL) {}
}

public struct ProgressView: PrimitiveView {
  nonisolated public init(_ title: LocalizedStringKey) {}
  @_disfavoredOverload nonisolated public init<Title: StringProtocol>(_ title: Title) {}
  nonisolated public init<Value: BinaryFloatingPoint>(
    _ title: LocalizedStringKey, value: Value?, total: Value = 1.0
  ) {}
  @_disfavoredOverload nonisolated public init<Title: StringProtocol, Value: BinaryFloatingPoint>(
    _ title: Title, value: Value?, total: Value = 1.0
  ) {}
}

public struct ContentUnavailableView: PrimitiveView {
  nonisolated public init(
    _ title: LocalizedStringKey, systemImage: String, description: Text? = nil
  ) {}
}

public struct Menu: PrimitiveView {
  nonisolated public init<Content: View, Label: View>(
    @ViewBuilder content: () -> Content, @ViewBuilder label: () -> Label
  ) {}
}

public struct LabeledContent: PrimitiveView {
  nonisolated public init<Content: View, Label: View>(
    @ViewBuilder content: () -> Content, @ViewBuilder label: () -> Label
  ) {}
  nonisolated public init<Title: StringProtocol>(_ title: LocalizedStringKey, value: Title) {}
}

public struct Color: PrimitiveView {
  nonisolated public static var black: Color { fatalError() }
  nonisolated public static var gray: Color { fatalError() }
  nonisolated public static var white: Color { fatalError() }
  nonisolated public static var yellow: Color { fatalError() }
}

public struct Image: PrimitiveView {
  nonisolated public init(decorative image: CGImage, scale: CGFloat) {}

  nonisolated public func resizable() -> Image { self }
}

public struct GeometryProxy {
  public var size: CGSize { fatalError() }
}

public struct GeometryReader: PrimitiveView {
  nonisolated public init<Content: View>(@ViewBuilder content: @escaping (GeometryProxy) -> Content)
  {}
}
