@_exported import Foundation

public protocol Scalar {}
public protocol ValueConvertible {}
public protocol ValueConstructible {}
public protocol ValueSequenceConstructible {}

extension Float: Scalar {}
extension Array: ValueSequenceConstructible where Element: ValueConstructible {}

public final class Tensor<Element: Scalar>: ValueConvertible {
  public init(_ scalars: inout [Element], shape: [Int] = []) {}
  public init(_ scalars: [Element], shape: [Int] = []) {}

  public func scalars() -> [Element] { [] }
}

public class Value: NSObject, ValueConvertible, ValueConstructible, ValueSequenceConstructible {
  public func tensor<Element: Scalar>() -> Tensor<Element>? { nil }
}

public enum ModuleLoadMode: Int { case file, mmap }

open class Module: NSObject {
  public init(filePath: String, loadMode: ModuleLoadMode) {}

  open func load(_ method: String) throws {}
  public func execute(_ method: String, _ inputs: [ValueConvertible]) throws -> [Value] { [] }
  public func execute(_ method: String, _ inputs: ValueConvertible...) throws -> [Value] { [] }
  public func execute<Output: ValueSequenceConstructible>(
    _ method: String, _ inputs: [ValueConvertible]
  ) throws -> Output { fatalError() }
}
