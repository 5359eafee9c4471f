#if canImport(Darwin)
// Xcode 16.0 declares `mach_task_self_` as a mutable global, which Swift 6 would refuse.
@preconcurrency import Darwin
import Foundation

/// The iPhone, iPad or Mac that this runs on.
public struct SystemProbe: DeviceProbe {
  private let start = ContinuousClock.now

  public init() {}

  public var uptime: Duration { ContinuousClock.now - start }

  public var device: BenchmarkReport.Device {
    // A simulator's figures are its Mac's, and must not pass for a phone's.
    #if os(iOS) && !targetEnvironment(simulator)
    let (platform, modelKey) = (BenchmarkReport.Device.Platform.ios, "hw.machine")
    #else
    let (platform, modelKey) = (BenchmarkReport.Device.Platform.host, "hw.model")
    #endif
    return BenchmarkReport.Device(
      platform: platform, name: Self.systemValue(modelKey),
      os: ProcessInfo.processInfo.operatingSystemVersionString,
      cpu: Self.systemValue("machdep.cpu.brand_string"),
      cores: ProcessInfo.processInfo.processorCount)
  }

  public var thermalState: String? {
    switch ProcessInfo.processInfo.thermalState {
    case .nominal: "nominal"
    case .fair: "fair"
    case .serious: "serious"
    case .critical: "critical"
    @unknown default: "unknown"
    }
  }

  /// The physical footprint, by which iOS decides to end an app.
  public func memory() throws -> (current: Int, peak: Int) {
    var info = task_vm_info_data_t()
    let words = MemoryLayout<task_vm_info_data_t>.size / MemoryLayout<integer_t>.size
    var count = mach_msg_type_number_t(words)
    let status = withUnsafeMutablePointer(to: &info) { pointer in
      pointer.withMemoryRebound(to: integer_t.self, capacity: words) {
        task_info(mach_task_self_, task_flavor_t(TASK_VM_INFO), $0, &count)
      }
    }
    guard status == KERN_SUCCESS else {
      throw EdgeCaseError.storageError("Cannot read the memory footprint (status \(status)).")
    }
    return (Int(info.phys_footprint), Int(info.ledger_phys_footprint_peak))
  }

  /// "unknown" where the sandbox hides it.
  private static func systemValue(_ key: String) -> String {
    var bytes = [UInt8](repeating: 0, count: 256)
    var size = bytes.count
    guard sysctlbyname(key, &bytes, &size, nil, 0) == 0 else { return "unknown" }
    return String(decoding: bytes.prefix { $0 != 0 }, as: UTF8.self)
  }
}
#endif
