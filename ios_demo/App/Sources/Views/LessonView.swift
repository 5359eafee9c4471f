import Accessibility
import EdgeCase
import PhotosUI
import SwiftUI

/// Names an object and collects its photos, from the camera or from the photo library.
struct LessonView: View {
  let model: ObjectsModel
  let camera: Camera?

  @State private var picked: [PhotosPickerItem] = []

  private var photoCount: Int { model.lesson?.photos.count ?? 0 }
  private var label: String { model.lesson?.label ?? "" }

  var body: some View {
    VStack(spacing: 16) {
      TextField(
        "Name of the object", text: Binding(get: { label }, set: { model.lesson?.label = $0 })
      )
      .textFieldStyle(.roundedBorder)
      .submitLabel(.done)
      Text("Photos: \(photoCount). Take about five, from different sides.")
      HStack {
        Button("Take photo", systemImage: "camera") { takePhoto() }
          .disabled(camera == nil)
        // The system's picker needs no access to the rest of the library.
        PhotosPicker("Choose photos", selection: $picked, maxSelectionCount: 20, matching: .images)
      }
      HStack {
        Button("Discard", role: .destructive) { model.lesson = nil }
        Button("Learn") { Task { await learn() } }
          .buttonStyle(.borderedProminent)
          .disabled(photoCount == 0 || label.isEmpty || !picked.isEmpty)
      }
    }
    .buttonStyle(.bordered)
    .disabled(!model.canEdit)
    .sensoryFeedback(.success, trigger: photoCount)
    .accessibilityAction(.magicTap) { takePhoto() }
    .onChange(of: photoCount) { announce(String(localized: "Photos: \(photoCount)")) }
    .task(id: picked) { await addPicked() }
  }

  private func takePhoto() {
    guard model.canEdit, let camera else { return }
    Task {
      do {
        if let frame = try await camera.nextFrame() { model.lesson?.photos.append(frame) }
      } catch {
        model.report(error)
      }
    }
  }

  private func addPicked() async {
    guard !picked.isEmpty else { return }
    var photos: [Photo] = []
    do {
      for item in picked {
        guard let data = try await item.loadTransferable(type: Data.self) else {
          throw CocoaError(.fileReadUnknown)
        }
        photos.append(Photo(data: data))
      }
    } catch {
      model.report(error)
    }
    // A cancelled run is repeated with the same selection, or replaced by a newer one.
    if Task.isCancelled { return }
    model.lesson?.photos += photos
    picked = []
  }

  private func learn() async {
    let name = label
    await model.learn()
    if model.lesson == nil { announce(String(localized: "Learned \(name)")) }
  }

  private func announce(_ text: String) {
    AccessibilityNotification.Announcement(text).post()
  }
}
