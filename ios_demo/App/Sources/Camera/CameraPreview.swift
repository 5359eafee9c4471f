import AVFoundation
import SwiftUI
import UIKit

/// Fills its frame, so one of the camera's aspect ratio shows exactly what the model sees.
struct CameraPreview: UIViewRepresentable {
  final class PreviewView: UIView {
    override class var layerClass: AnyClass { AVCaptureVideoPreviewLayer.self }
  }

  let camera: Camera

  func makeUIView(context: Context) -> PreviewView {
    let view = PreviewView()
    view.backgroundColor = .black
    let layer = view.layer as? AVCaptureVideoPreviewLayer
    layer?.session = camera.session
    layer?.videoGravity = .resizeAspectFill
    return view
  }

  func updateUIView(_ view: PreviewView, context: Context) {}
}
