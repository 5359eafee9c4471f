import SwiftUI

/// Shows an opening or an edit while it lasts, and the way to try again if the opening failed.
struct EditProgressView: View {
  let model: ObjectsModel

  var body: some View {
    if let progress = model.progress {
      HStack {
        ProgressView(model.isOpen ? "Learning" : "Loading the model", value: progress)
        if model.isOpen {
          Button("Stop") { model.cancelEdit() }
            .accessibilityHint("Leaves your objects as they were")
        }
      }
    } else if !model.isOpen {
      Button("Load the model again") { Task { await model.open() } }
    }
  }
}
