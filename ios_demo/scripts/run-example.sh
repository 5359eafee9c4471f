#!/usr/bin/env bash
# Build a package that depends on this repository by a git URL, and run the README's example in it.
#
#     run-example.sh BUNDLE
#
# EDGE_CASE_SHIM is the library that tests/shim/build.sh made.
set -euo pipefail

bundle=$1
ios=$(cd "$(dirname "$0")/.." && pwd -P)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A repository of the working tree's files, so that what is not yet committed is checked too.
export EDGE_CASE_URL=file://$scratch/edge-case.git
git init --quiet --bare --initial-branch main "$scratch/edge-case.git"
snapshot=(git -C "$ios/.." --git-dir "$scratch/edge-case.git" --work-tree .)
"${snapshot[@]}" add Package.swift ios_demo
"${snapshot[@]}" -c user.name=check -c user.email= -c commit.gpgSign=false commit --quiet -m Snapshot

cp -R "$ios/Checks/Example" "$scratch/Example"
cd "$scratch/Example"
cp "$ios/EdgeCase/Tests/ShimEngine/ShimEngine.swift" Sources
awk '/^```$/ && found { exit } found; /^```swift$/ { found = 1 }' "$ios/README.md" >Sources/main.swift
swift build --jobs 1 -debug-info-format none --disable-index-store --disable-dependency-cache \
  >build.log 2>&1 || { cat build.log; exit 1; }

ln -s "$bundle" .build/debug/EdgeCaseBundle
answer=$(.build/debug/Example)
[[ $answer == keys ]] || {
  echo "The README's example printed '$answer', not 'keys'." >&2
  exit 1
}
