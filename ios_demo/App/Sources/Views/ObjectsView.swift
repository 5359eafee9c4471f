import SwiftUI

/// The objects that were taught, to add to, rename or remove.
struct ObjectsView: View {
  let model: ObjectsModel

  @State private var removing: String?
  @State private var renaming: String?
  @State private var newLabel = ""

  var body: some View {
    NavigationStack {
      List {
        EditProgressView(model: model)
        ForEach(model.objects) { row($0) }
        if model.ignoredCount > 0 {
          Button("Forget what is not mine (\(model.ignoredCount) photos)", role: .destructive) {
            Task { await model.stopIgnoring() }
          }
          .disabled(!model.canEdit)
        }
        if let note = model.deviceNote { Text(verbatim: note) }
      }
      .navigationTitle("Objects")
      .toolbar {
        Button("Teach an object", systemImage: "plus") { model.draft = Draft() }
          .disabled(!model.canEdit || model.draft != nil)
      }
      .overlay {
        if model.canEdit && model.objects.isEmpty && model.ignoredCount == 0 {
          ContentUnavailableView("Nothing taught yet", systemImage: "camera.viewfinder")
        }
      }
    }
    .alert("Remove this object?", isPresented: $removing.isPresent, presenting: removing) { label in
      Button("Remove it and its photos", role: .destructive) { Task { await model.remove(label) } }
      Button("Cancel", role: .cancel) {}
    } message: { label in
      Text(verbatim: label)
    }
    .alert("Rename", isPresented: $renaming.isPresent, presenting: renaming) { label in
      TextField("New name", text: $newLabel)
      Button("Rename") { Task { await model.rename(label, to: newLabel) } }
      Button("Cancel", role: .cancel) {}
    }
  }

  private func row(_ object: ObjectsModel.Object) -> some View {
    Menu {
      Button("Add photos", systemImage: "camera") {
        model.draft = Draft(label: object.label)
      }
      .disabled(model.draft != nil)
      Button("Rename", systemImage: "pencil") {
        (newLabel, renaming) = (object.label, object.label)
      }
      Button("Remove", systemImage: "trash", role: .destructive) { removing = object.label }
    } label: {
      LabeledContent {
        Text("Photos: \(object.photoCount)")
      } label: {
        HStack {
          ThumbnailView(model: model, object: object)
          Text(verbatim: object.label)
        }
      }
    }
    .disabled(!model.canEdit)
    .accessibilityHint("Add photos, rename or remove")
  }
}
