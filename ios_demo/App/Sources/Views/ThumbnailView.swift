import EdgeCase
import SwiftUI

/// An object as it was found in its first photo.
struct ThumbnailView: View {
  let model: ObjectsModel
  let object: ObjectsModel.Object

  @State private var image: CGImage?

  var body: some View {
    Color.gray
      .overlay { if let image { Image(decorative: image, scale: 1).resizable() } }
      .frame(width: 56, height: 56)
      .clipShape(RoundedRectangle(cornerRadius: 8))
      .task(id: object) { image = await model.thumbnail(of: object.label)?.cgImage }
  }
}
