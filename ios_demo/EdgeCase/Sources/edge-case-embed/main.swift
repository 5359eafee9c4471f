import EdgeCase
import Foundation

func fail(_ message: String, status: Int32) -> Never {
  FileHandle.standardError.write(Data("\(message)\n".utf8))
  exit(status)
}

let arguments = Array(CommandLine.arguments.dropFirst())
guard (2...3).contains(arguments.count),
  let engine = EngineName(rawValue: arguments.count == 3 ? arguments[2] : "coreml")
else { fail("Usage: edge-case-embed BUNDLE DESTINATION [coreml|executorch]", status: 2) }

do {
  let copy = try BundleCopy(of: URL(fileURLWithPath: arguments[0]), engine: engine)
  try copy.write(to: URL(fileURLWithPath: arguments[1]))
  print(
    "Wrote \(arguments[1]): \(String(format: "%.1f", Double(copy.bytes) / 1e6)) MB for \(engine).")
} catch {
  fail("\(error)", status: 1)
}
