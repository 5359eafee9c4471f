#!/usr/bin/env bash
# The part of check.sh that needs Swift and a C++ compiler.
#
#     check-swift.sh FIXTURES EXECUTORCH BUILD WRITTEN
set -euo pipefail

fixtures=$1 executorch=$2 build=$3 written=$4
cd "$(dirname "$0")/.."

sources=(EdgeCase/{Sources,Tests} EdgeCaseExecuTorch/Sources App/{Sources,BenchmarkTests})

echo "== Format"
swift format lint --strict --recursive "${sources[@]}" ./*/Package.swift

# The parser also reads the branches of `#if canImport` that this platform does not compile.
echo "== Syntax, of the Apple-only sources too"
find "${sources[@]}" -name '*.swift' ! -name main.swift \
  -exec swiftc -frontend -parse -swift-version 6 {} +
swift package --package-path EdgeCaseExecuTorch --scratch-path "$build/executorch" dump-package \
  >/dev/null

echo "== ExecuTorch shim"
# Nothing calls the backend and the kernels by name: they register themselves when they are loaded.
if [[ $(uname) == Linux ]]; then keep_unused=-Wl,--no-as-needed; fi
c++ -std=c++17 -Wall -shared -fPIC -DC10_USING_CUSTOM_GENERATED_MACROS \
  -isystem "$executorch/include" \
  -isystem "$executorch/include/executorch/runtime/core/portable_type/c10" \
  EdgeCase/Tests/Shim/shim.cpp -o "$build/shim.so" \
  -L"$executorch/lib" -Wl,-rpath,"$executorch/lib" ${keep_unused:+"$keep_unused"} \
  -lexecutorch -lexecutorch_{backend_xnnpack,kernels_optimized,kernels_quantized,threadpool}

# Optimised, because the tests resize full-size photos and hash whole models.
echo "== Build and test"
EDGE_CASE_FIXTURES=$fixtures EDGE_CASE_BUNDLE=$fixtures/bundle EDGE_CASE_WRITTEN=$written \
  EDGE_CASE_SHIM=$build/shim.so \
  swift test --package-path EdgeCase --scratch-path "$build/swift" --jobs 1 \
  --configuration release -debug-info-format none --disable-swift-testing \
  -Xswiftc -enable-testing -Xswiftc -warnings-as-errors
