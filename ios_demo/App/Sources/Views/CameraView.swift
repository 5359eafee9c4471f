import Accessibility
import SwiftUI

/// The whole camera view with what is found in it, and either the controls or a lesson beneath.
struct CameraView: View {
  let model: ObjectsModel

  @State private var camera = Camera()
  @State private var cameraModel = CameraModel()
  @State private var scene = SceneModel { Voice.say($0) }

  private var cameraIsOn: Bool { cameraModel.state == .running }

  /// Keeps the battery and the engine for other work whenever no answer is on show.
  private var isWatching: Bool {
    cameraIsOn && model.canEdit && model.draft == nil && !model.objects.isEmpty
  }

  private var answer: String {
    if model.objects.isEmpty { return String(localized: "Nothing taught yet") }
    guard cameraIsOn else { return String(localized: "The camera is paused") }
    if let problem = scene.problem { return problem }
    return scene.names.isEmpty
      ? String(localized: "Nothing of yours in view") : scene.names.joined(separator: ", ")
  }

  var body: some View {
    ScrollView {
      VStack(spacing: 16) {
        preview
        EditProgressView(model: model)
        if model.draft != nil {
          LessonView(model: model, camera: cameraIsOn ? camera : nil)
        } else if model.isOpen {
          controls
        }
      }
      .controlSize(.large)
      .padding()
    }
    .task { [camera] in await cameraModel.run { try await camera.start() } }
    .task(id: isWatching) { [camera] in
      if isWatching { await scene.watch(model) { try await camera.nextFrame() } }
    }
    .sensoryFeedback(.impact, trigger: scene.pulses)
    .onChange(of: answer) {
      // Names would talk over the guidance.
      if isWatching && scene.target == nil || cameraModel.state == .interrupted {
        AccessibilityNotification.Announcement(answer).post()
      }
    }
  }

  @ViewBuilder private var controls: some View {
    Text(verbatim: answer)
      .font(.headline)
      .multilineTextAlignment(.center)
      .accessibilityAddTraits(.updatesFrequently)
    if let outcome = model.outcome { Text(verbatim: outcome) }
    if model.canFind && !model.objects.isEmpty {
      Picker("Guide me to", selection: $scene.target) {
        Text("No guidance").tag(String?.none)
        ForEach(model.objects) { Text("Guide me to \($0.label)").tag(Optional($0.label)) }
      }
    }
    HStack {
      Button("Teach an object") { model.draft = Draft() }
        .buttonStyle(.borderedProminent)
      Button("Not mine") { model.draft = Draft(isNotMine: true) }
        .buttonStyle(.bordered)
        .accessibilityHint("Show a look-alike that should never be named")
    }
    .disabled(!model.canEdit)
  }

  @ViewBuilder private var preview: some View {
    if case .failed(let cameraProblem) = cameraModel.state {
      ContentUnavailableView(
        "No camera", systemImage: "video.slash", description: Text(verbatim: cameraProblem))
    } else {
      CameraPreview(camera: camera)
        .aspectRatio(Camera.aspectRatio, contentMode: .fit)
        .overlay { BoxesView(scene: scene) }
        .clipShape(RoundedRectangle(cornerRadius: 12))
        .accessibilityElement()
        .accessibilityLabel("Camera view")
        .accessibilityHint("Point the back of the phone at your things")
    }
  }
}
