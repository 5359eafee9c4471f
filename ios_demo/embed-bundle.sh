#!/usr/bin/env bash
# Put the Core ML files of a bundle into the demo app, in place of any earlier ones.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
bundle=${1:?Usage: embed-bundle.sh BUNDLE}
exec swift run --package-path "$here/EdgeCase" edge-case-embed "$bundle" "$here/App/EdgeCaseBundle"
