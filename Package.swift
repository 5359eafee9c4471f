// swift-tools-version: 6.0

import PackageDescription

// SwiftPM looks for a package only at the root of its repository. The tests, with their tools and
// unsafe flags, are in ios_demo/EdgeCase/Package.swift.
let package = Package(
  name: "EdgeCase",
  platforms: [.iOS(.v16), .macOS(.v14)],
  products: [.library(name: "EdgeCase", targets: ["EdgeCase"])],
  targets: [.target(name: "EdgeCase", path: "ios_demo/EdgeCase/Sources/EdgeCase")]
)
