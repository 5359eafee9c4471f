import EdgeCase
import SwiftUI

struct RootView: View {
  private enum Screen { case camera, objects, benchmark }

  @State private var screen = Screen.camera
  @State private var model = ObjectsModel(
    bundle: { try await ModelBundle(folder: .embeddedBundle) },
    folder: { try Library.privateFolder() }, say: { Voice.say($0) })

  var body: some View {
    TabView(selection: $screen) {
      CameraView(model: model)
        .tabItem { Label("Camera", systemImage: "camera") }
        .tag(Screen.camera)
      ObjectsView(model: model)
        .tabItem { Label("Objects", systemImage: "list.bullet") }
        .tag(Screen.objects)
      BenchmarkView()
        .tabItem { Label("Benchmark", systemImage: "stopwatch") }
        .tag(Screen.benchmark)
    }
    .task { await model.open() }
    .onChange(of: model.draft != nil) { _, isTeaching in
      if isTeaching { screen = .camera }
    }
    .alert("That did not work", isPresented: $model.problem.isPresent, presenting: model.problem) {
      problem in
      if problem.isDamage {
        Button("Repair") { Task { await model.open(repair: true) } }
      }
      Button("OK", role: .cancel) {}
    } message: { problem in
      Text(verbatim: problem.message)
    }
  }
}
