#!/usr/bin/env bash
# Compile the code that needs Apple's frameworks on Linux, against the modules in Checks/Stubs.
#
# The stubs switch on the branches of `#if canImport`. They show errors of type and of concurrency,
# but not a name that Apple's SDK lacks.
set -euo pipefail
shopt -s globstar

cd "$(dirname "$0")/.."
modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT

# Each comes after those that it imports.
stubs=(
  AppleFoundation AppleXCTest Accessibility CoreGraphics CoreML CoreVideo CryptoKit ExecuTorch ImageIO
  UIKit VideoToolbox AVFoundation SwiftUI PhotosUI Darwin
)

fail() {
  echo "$1" >&2
  exit 1
}

# `-typecheck` would stop before the compiler looks for data races.
compile() {
  local module=$1
  shift
  swiftc -swift-version 6 -warnings-as-errors -module-name "$module" -I "$modules" \
    -Xfrontend -import-module -Xfrontend AppleFoundation \
    -whole-module-optimization -emit-sil -o "$modules/$module.sil" "$@"
}

compile_tests() { compile "$@" -parse-as-library -Xfrontend -import-module -Xfrontend AppleXCTest; }

# Put a line into code that only Apple's platforms compile, and expect this message.
plant() {
  local line=$1 message=$2 output
  sed "s/^#endif/$line\n&/" EdgeCase/Tests/AppleTests/CoreMLEngineTests.swift >"$modules/Planted.swift"
  if output=$(compile_tests Planted "$modules/Planted.swift" 2>&1) || [[ $output != *$message* ]]; then
    fail "The planted line '$line' did not fail with '$message'. $output"
  fi
}

for framework in $(grep -rhoP 'canImport\(\K\w+' EdgeCase*/Sources EdgeCase/Tests App | sort -u); do
  [[ " ${stubs[*]} " == *" $framework "* ]] || fail "$framework has no stub, so its code is not compiled."
done

# Swift 5 mode, since that is how Swift sees a framework that says nothing of concurrency.
for stub in "${stubs[@]}"; do
  find Checks/Stubs \( -name "$stub.swift" -o -path "*/$stub/*.swift" \) -exec \
    swiftc -swift-version 5 -parse-as-library -module-name "$stub" \
    -I "$modules" -whole-module-optimization -emit-module -o "$modules/$stub.swiftmodule" {} +
done

compile EdgeCase EdgeCase/Sources/**/*.swift -package-name EdgeCase -enable-testing \
  -emit-module-path "$modules/EdgeCase.swiftmodule"
compile EdgeCaseExecuTorch EdgeCaseExecuTorch/Sources/**/*.swift -parse-as-library
compile EdgeCaseDemo App/Sources/**/*.swift
compile_tests AppleTests EdgeCase/Tests/AppleTests/*.swift
compile_tests BenchmarkTests App/BenchmarkTests/*.swift

plant 'let planted: Int = CoreMLEngine().computeUnits' 'cannot convert value of type'
plant 'func planted(_ list: NSMutableArray) { Task { list.add(1) } }' 'data races'
