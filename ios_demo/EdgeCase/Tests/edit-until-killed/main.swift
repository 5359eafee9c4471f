// edit-until-killed BUNDLE LIBRARY [RUN]
//
// Opens a library, then adds the object "new" and removes it, over and over, until it is killed. With
// RUN, it kills itself after that run of a graph in its first adaptation.

import EdgeCase
import Foundation
import ShimEngine

let arguments = CommandLine.arguments
let lastRun = arguments.dropFirst(3).first.flatMap { Int($0) }
let progress: AdaptationProgress.Handler = { [lastRun] in
  if $0.done == lastRun { raise(SIGKILL) }
}
let bundle = try await ModelBundle(folder: URL(fileURLWithPath: arguments[1]), engine: ShimEngine())
let photo = Photo(try GeneratedPhotos.pixels(seed: 99, side: 40))

FileHandle.standardOutput.write(Data("opening\n".utf8))
let library = try await Library(
  folder: URL(fileURLWithPath: arguments[2]), bundle: bundle, progress: progress)
let parent = getppid()
while getppid() == parent {
  try await library.add("new", photos: [photo], progress: progress)
  try await library.remove("new")
}
