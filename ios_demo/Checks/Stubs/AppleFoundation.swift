// What Foundation and Core Foundation have only on Apple's platforms. Every file is given this module.
@_exported import Foundation

public func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result {
  fatalError()
}

public struct CFString: Hashable, Sendable, ExpressibleByStringLiteral {
  public init(stringLiteral: String) {}
}
public class CFAllocator {}
public typealias CFData = Data
public typealias CFDictionary = [CFString: Any]
public typealias CFMutableData = NSMutableData
public typealias CFURL = URL
public typealias OSStatus = Int32
public typealias OSType = UInt32

extension String {
  public struct LocalizationValue: ExpressibleByStringInterpolation {
    public init(stringLiteral: String) {}
  }

  public init(localized: LocalizationValue) { fatalError() }
}

extension URL {
  public static var applicationSupportDirectory: URL { fatalError() }
  public static var cachesDirectory: URL { fatalError() }
  public static var temporaryDirectory: URL { fatalError() }
}

extension ProcessInfo {
  public enum ThermalState: Sendable { case nominal, fair, serious, critical }

  public var thermalState: ThermalState { fatalError() }

  public func performExpiringActivity(withReason: String, using: @escaping @Sendable (Bool) -> Void)
  {}
}
