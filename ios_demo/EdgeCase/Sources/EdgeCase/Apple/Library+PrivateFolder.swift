#if canImport(Darwin)
import Foundation

extension Library {
  /// A folder in the app's Application Support that backups leave out, so that the user's photos
  /// never leave the phone. The objects then do not follow the user to a new one.
  public static func privateFolder() throws -> URL {
    let folder = URL.applicationSupportDirectory.appendingPathComponent("EdgeCase/Library")
    try Disk.createPrivateFolder(folder)
    try Disk.attempt("exclude from backups", folder) {
      var (url, values) = (folder, URLResourceValues())
      values.isExcludedFromBackup = true
      try url.setResourceValues(values)
    }
    return folder
  }
}
#endif
