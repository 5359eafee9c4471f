import Accessibility
import EdgeCase
import PhotosUI
import SwiftUI

/// Names a thing and collects its views, from the camera or from the photo library.
struct LessonView: View {
  let model: ObjectsModel
  let camera: Camera?

  @State private var picked: [PhotosPickerItem] = []
  @State private var video: PhotosPickerItem?
  @State private var wantsToFilm = false

  private var draft: Draft { model.draft ?? Draft() }

  var body: some View {
    VStack(spacing: 16) {
      if draft.isNotMine {
        Text("Show the thing that is not yours.")
      } else {
        TextField(
          "Name of the object",
          text: Binding(get: { draft.label }, set: { model.draft?.label = $0 })
        )
        .textFieldStyle(.roundedBorder)
        .submitLabel(.done)
      }
      Button("Film it for five seconds", systemImage: "video") { wantsToFilm = true }
        .disabled(camera == nil)
      HStack {
        // The system's picker needs no access to the rest of the library.
        PhotosPicker("Choose photos", selection: $picked, maxSelectionCount: 20, matching: .images)
        PhotosPicker("Choose a video", selection: $video, matching: .videos)
      }
      if video != nil {
        ProgressView("Reading the video")
      } else {
        Text("Photos: \(draft.photoCount)")
      }
      HStack {
        Button("Discard", role: .destructive) { model.draft = nil }
        Button("Learn") { Task { await model.learn() } }
          .buttonStyle(.borderedProminent)
          .disabled(!draft.isReady || !picked.isEmpty || video != nil)
      }
    }
    .buttonStyle(.bordered)
    .disabled(!model.canEdit)
    .sensoryFeedback(.success, trigger: draft.photoCount)
    .accessibilityAction(.magicTap) { wantsToFilm = camera != nil }
    // If the camera stops, so does the wait for its next frame.
    .task(id: wantsToFilm && camera != nil) { await film() }
    .task(id: picked) { await addPicked() }
    .task(id: video) { await addVideo() }
  }

  private func film() async {
    defer { wantsToFilm = false }
    if wantsToFilm, let camera { await model.film { try await camera.nextFrame() } }
  }

  private func addPicked() async {
    guard !picked.isEmpty else { return }
    var photos: [Photo] = []
    do {
      for item in picked { photos.append(Photo(data: try await load(item))) }
    } catch {
      model.report(error)
    }
    // A cancelled run is repeated with the same selection, or replaced by a newer one.
    if Task.isCancelled { return }
    model.draft?.photos += photos
    picked = []
    announceCount()
  }

  private func addVideo() async {
    guard let item = video else { return }
    var clips: [Clip] = []
    do {
      clips.append(try await (load(item) as PickedVideo).clip)
    } catch {
      model.report(error)
    }
    if Task.isCancelled { return }
    model.draft?.clips += clips
    video = nil
    announceCount()
  }

  private func load<Value: Transferable & Sendable>(_ item: PhotosPickerItem) async throws -> Value
  {
    guard let value = try await item.loadTransferable(type: Value.self) else {
      throw CocoaError(.fileReadUnknown)
    }
    return value
  }

  private func announceCount() {
    AccessibilityNotification.Announcement(String(localized: "Photos: \(draft.photoCount)")).post()
  }
}
