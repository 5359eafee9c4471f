import EdgeCase
import SwiftUI

/// A video from the system's picker. It is read where the picker lends it, and never copied.
struct PickedVideo: Transferable {
  let clip: Clip

  static var transferRepresentation: some TransferRepresentation {
    FileRepresentation(importedContentType: .movie) { received in
      PickedVideo(clip: try await Clip(video: received.file))
    }
  }
}
