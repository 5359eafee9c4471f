// swift-tools-version: 6.0

import PackageDescription

// Someone's own package. scripts/run-example.sh adds the README's example as its main.swift.
let package = Package(
  name: "Example",
  platforms: [.macOS(.v14)],
  dependencies: [.package(url: Context.environment["EDGE_CASE_URL"] ?? "", branch: "main")],
  targets: [
    .executableTarget(
      name: "Example", dependencies: [.product(name: "EdgeCase", package: "edge-case")])
  ]
)
