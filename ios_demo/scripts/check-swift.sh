#!/usr/bin/env bash
# The part of check.sh that needs Swift and a C++ compiler.
#
#     check-swift.sh FIXTURES EXECUTORCH BUILD WRITTEN
set -euo pipefail

fixtures=$1 executorch=$2 build=$3 written=$4
cd "$(dirname "$0")/.."

sources=(EdgeCase/{Sources,Tests} EdgeCaseExecuTorch/Sources App/{Sources,BenchmarkTests} Checks)

echo "== Format"
swift format lint --strict --recursive "${sources[@]}" ./*/Package.swift ../Package.swift

if [[ $(uname) == Linux ]]; then
  echo "== The Apple-only sources, against stubs"
  scripts/compile-against-stubs.sh
fi
swift package --package-path EdgeCaseExecuTorch --scratch-path "$build/executorch" dump-package \
  >/dev/null

echo "== ExecuTorch shim"
../tests/shim/build.sh "$executorch" "$build/shim.so"

# Optimised, because the tests resize full-size photos and hash whole models.
echo "== Build and test"
EDGE_CASE_FIXTURES=$fixtures EDGE_CASE_BUNDLE=$fixtures/bundle EDGE_CASE_WRITTEN=$written \
  EDGE_CASE_SHIM=$build/shim.so \
  swift test --package-path EdgeCase --scratch-path "$build/swift" --jobs 1 \
  --configuration release -debug-info-format none --disable-swift-testing \
  -Xswiftc -enable-testing -Xswiftc -warnings-as-errors

# On the smallest model, because this build is not optimised.
echo "== The README's example, in a package that adds this one by its URL"
EDGE_CASE_SHIM=$build/shim.so scripts/run-example.sh "$fixtures/variants/se"
