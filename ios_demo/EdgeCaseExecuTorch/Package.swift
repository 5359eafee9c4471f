// swift-tools-version: 6.0

import PackageDescription

// A package of its own, so that an app on Core ML fetches nothing and can support iOS 16.
let package = Package(
  name: "EdgeCaseExecuTorch",
  platforms: [.iOS(.v17), .macOS(.v14)],
  products: [.library(name: "EdgeCaseExecuTorch", targets: ["EdgeCaseExecuTorch"])],
  dependencies: [
    .package(path: "../EdgeCase"),
    // The exporter's release, since an older runtime need not read a newer .pte.
    .package(url: "https://github.com/pytorch/executorch.git", branch: "swiftpm-1.5.1"),
  ],
  targets: [
    .target(
      name: "EdgeCaseExecuTorch",
      dependencies: [
        "EdgeCase",
        .product(name: "executorch", package: "executorch"),
        .product(name: "backend_xnnpack", package: "executorch"),
        .product(name: "kernels_optimized", package: "executorch"),
        .product(name: "kernels_quantized", package: "executorch"),
      ])
  ]
)
