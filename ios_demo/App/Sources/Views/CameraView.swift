import Accessibility
import SwiftUI

/// The live view, with either the answer or a lesson beneath it.
struct CameraView: View {
  let model: ObjectsModel

  @State private var camera = Camera()
  @State private var cameraModel = CameraModel()

  private var cameraIsOn: Bool { cameraModel.state == .running }

  /// Keeps the battery and the engine for other work whenever no answer is on show.
  private var isRecognising: Bool {
    cameraIsOn && model.canEdit && model.lesson == nil && !model.objects.isEmpty
  }

  private var answer: String {
    if model.objects.isEmpty { return String(localized: "Nothing taught yet") }
    guard cameraIsOn else { return String(localized: "The camera is paused") }
    return model.recognitionProblem ?? model.answer ?? String(localized: "Unknown")
  }

  var body: some View {
    ScrollView {
      VStack(spacing: 16) {
        preview
        EditProgressView(model: model)
        if model.lesson != nil {
          LessonView(model: model, camera: cameraIsOn ? camera : nil)
        } else if model.isOpen {
          Text(verbatim: answer)
            .font(.largeTitle.bold())
            .multilineTextAlignment(.center)
            .accessibilityAddTraits(.updatesFrequently)
          Button("Teach an object") { model.lesson = ObjectsModel.Lesson() }
            .buttonStyle(.borderedProminent)
            .disabled(!model.canEdit)
        }
      }
      .controlSize(.large)
      .padding()
    }
    .task { [camera] in await cameraModel.run { try await camera.start() } }
    .task(id: isRecognising) { [camera] in
      if isRecognising { await model.recognise { try await camera.nextFrame() } }
    }
    .onChange(of: answer) {
      if isRecognising || cameraModel.state == .interrupted {
        AccessibilityNotification.Announcement(answer).post()
      }
    }
  }

  @ViewBuilder private var preview: some View {
    if case .failed(let cameraProblem) = cameraModel.state {
      ContentUnavailableView(
        "No camera", systemImage: "video.slash", description: Text(verbatim: cameraProblem))
    } else {
      CameraPreview(camera: camera)
        .aspectRatio(1, contentMode: .fit)
        .clipShape(RoundedRectangle(cornerRadius: 12))
        .accessibilityElement()
        .accessibilityLabel("Camera view")
        .accessibilityHint("Point the back of the phone at an object")
    }
  }
}
