// edit-until-killed BUNDLE LIBRARY [RUN]
//
// Adds the object "new" to a library and removes it, over and over, until it is killed. With RUN, it
// kills itself after that run of the context graph in its first edit.

import EdgeCase
import Foundation
import ShimEngine

let arguments = CommandLine.arguments
let lastRun = arguments.dropFirst(3).first.flatMap { Int($0) }
let bundle = try await ModelBundle(folder: URL(fileURLWithPath: arguments[1]), engine: ShimEngine())
let library = try await Library(folder: URL(fileURLWithPath: arguments[2]), bundle: bundle)
let photo = Photo(try GeneratedPhotos.pixels(seed: 99, side: 40))

FileHandle.standardOutput.write(Data("editing\n".utf8))
let parent = getppid()
while getppid() == parent {
  try await library.add("new", photos: [photo]) { [lastRun] progress in
    if progress.done == lastRun { raise(SIGKILL) }
  }
  try await library.remove("new")
}
