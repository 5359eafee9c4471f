public enum AccessibilityActionKind { case magicTap }
public enum AccessibilityTraits { case updatesFrequently }
public enum Alignment { case center, topLeading }
public enum ContentMode { case fit }
public enum ControlSize { case large }
public enum PrimitiveButtonStyle { case bordered, borderedProminent }
public enum SensoryFeedback { case impact, success }
public enum SubmitLabel { case done }
public enum TextAlignment { case center }
public enum TextFieldStyle { case roundedBorder }

public struct Font: Sendable {
  public static let headline = Font()
}

public struct RoundedRectangle {
  public init(cornerRadius: CGFloat) {}
}

extension View {
  nonisolated public func disabled(_ isDisabled: Bool) -> some View { self }
  nonisolated public func navigationTitle(_ title: LocalizedStringKey) -> some View { self }
  nonisolated public func task(@_inheritActorContext _ action: @escaping @Sendable () async -> Void)
    -> some View
  { self }
  nonisolated public func task<Value: Equatable>(
    id: Value, @_inheritActorContext _ action: @escaping @Sendable () async -> Void
  ) -> some View { self }
  nonisolated public func tag<Value: Hashable>(_ tag: Value) -> some View { self }
  nonisolated public func font(_ font: Font?) -> some View { self }
  nonisolated public func padding() -> some View { self }
  nonisolated public func padding(_ length: CGFloat) -> some View { self }
  nonisolated public func foregroundStyle(_ style: Color) -> some View { self }
  nonisolated public func background(_ style: Color) -> some View { self }
  nonisolated public func border(_ style: Color, width: CGFloat = 1) -> some View { self }
  nonisolated public func offset(x: CGFloat = 0, y: CGFloat = 0) -> some View { self }
  nonisolated public func frame(
    width: CGFloat? = nil, height: CGFloat? = nil, alignment: Alignment = .center
  ) -> some View { self }
  nonisolated public func onChange<Value: Equatable>(
    of: Value, initial: Bool = false, _ action: @escaping () -> Void
  ) -> some View { self }
  nonisolated public func onChange<Value: Equatable>(
    of: Value, initial: Bool = false, _ action: @escaping (Value, Value) -> Void
  ) -> some View { self }
  nonisolated public func aspectRatio(_ ratio: CGFloat?, contentMode: ContentMode) -> some View {
    self
  }
  nonisolated public func clipShape(_ shape: RoundedRectangle) -> some View { self }
  nonisolated public func accessibilityElement() -> some View { self }
  nonisolated public func accessibilityLabel(_ title: LocalizedStringKey) -> some View { self }
  nonisolated public func accessibilityHint(_ title: LocalizedStringKey) -> some View { self }
  nonisolated public func sensoryFeedback<Value: Equatable>(
    _ value: SensoryFeedback, trigger: Value
  ) -> some View { self }
  nonisolated public func accessibilityAction(
    _ value: AccessibilityActionKind, _ handler: @escaping () -> Void
  ) -> some View { self }
  nonisolated public func toolbar<Content: View>(@ViewBuilder content: () -> Content) -> some View {
    self
  }
  nonisolated public func overlay<Content: View>(@ViewBuilder content: () -> Content) -> some View {
    self
  }
  nonisolated public func tabItem<Content: View>(@ViewBuilder _ label: () -> Content) -> some View {
    self
  }
  nonisolated public func alert<Actions: View, Value>(
    _ title: LocalizedStringKey, isPresented: Binding<Bool>, presenting: Value?,
    @ViewBuilder actions: (Value) -> Actions
  ) -> some View { self }
  nonisolated public func alert<Actions: View, Message: View, Value>(
    _ title: LocalizedStringKey, isPresented: Binding<Bool>, presenting: Value?,
    @ViewBuilder actions: (Value) -> Actions, @ViewBuilder message: (Value) -> Message
  ) -> some View { self }
  nonisolated public func multilineTextAlignment(_ value: TextAlignment) -> some View { self }
  nonisolated public func accessibilityAddTraits(_ value: AccessibilityTraits) -> some View { self }
  nonisolated public func buttonStyle(_ value: PrimitiveButtonStyle) -> some View { self }
  nonisolated public func controlSize(_ value: ControlSize) -> some View { self }
  nonisolated public func textFieldStyle(_ value: TextFieldStyle) -> some View { self }
  nonisolated public func submitLabel(_ value: SubmitLabel) -> some View { self }
}
