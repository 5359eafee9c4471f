import EdgeCase
import SwiftUI

/// A box and a name on each thing found. It lies over a view of the whole frame.
struct BoxesView: View {
  let scene: SceneModel

  var body: some View {
    GeometryReader { geometry in
      ForEach(scene.found, id: \.label) { outline($0, in: geometry.size) }
    }
  }

  private func outline(_ thing: Found, in size: CGSize) -> some View {
    let (box, colour) = (thing.box, thing.label == scene.target ? Color.yellow : Color.white)
    return Text(verbatim: thing.label)
      .font(.headline)
      .foregroundStyle(Color.black)
      .padding(4)
      .background(colour)
      .frame(
        width: CGFloat(box.width) * size.width, height: CGFloat(box.height) * size.height,
        alignment: .topLeading
      )
      .border(colour, width: 3)
      .offset(x: CGFloat(box.x0) * size.width, y: CGFloat(box.y0) * size.height)
  }
}
