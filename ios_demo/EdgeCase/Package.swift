// swift-tools-version: 6.0

import PackageDescription

let package = Package(
  name: "EdgeCase",
  platforms: [.iOS(.v16), .macOS(.v14)],
  products: [.library(name: "EdgeCase", targets: ["EdgeCase"])],
  targets: [
    .target(name: "EdgeCase"),

    .target(name: "ShimEngine", dependencies: ["EdgeCase"], path: "Tests/ShimEngine"),
    // SwiftPM 6.0 compiles a target again only when a dependency that it names has changed.
    .executableTarget(
      name: "edit-until-killed", dependencies: ["EdgeCase", "ShimEngine"],
      path: "Tests/edit-until-killed"),
    .executableTarget(name: "hold-lock", path: "Tests/hold-lock"),
    .testTarget(
      name: "CoreTests", dependencies: ["EdgeCase", "ShimEngine"],
      // The tests need the package optimised. Optimising them too would only slow the build.
      swiftSettings: [.unsafeFlags(["-Onone"])],
      // Swift 6.0.3's Observation library on Linux names an abort function that nothing exports.
      linkerSettings: [
        .unsafeFlags(["-Xlinker", "--allow-shlib-undefined"], .when(platforms: [.linux]))
      ]),
    .testTarget(name: "AppleTests", dependencies: ["EdgeCase"]),
  ]
)
