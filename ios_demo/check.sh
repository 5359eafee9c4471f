#!/usr/bin/env bash
# Everything that can be checked without a Mac. `make test-ios` runs it.
#
# EDGE_CASE_FIXTURES is a folder that `python -m tests.sdk_fixtures write` made. Tools and build
# products go into the user's cache folder, and nothing into the repository.
set -euo pipefail

ios=$(cd "$(dirname "$0")" && pwd -P)
repository=$(dirname "$ios")
python=$repository/.venv/bin/python
cache=${XDG_CACHE_HOME:-$HOME/.cache}/edge-case/ios

fail() {
  echo "$1" >&2
  exit 1
}

[[ -f ${EDGE_CASE_FIXTURES:-}/expected.json && -x $python ]] ||
  fail "This needs .venv and EDGE_CASE_FIXTURES. Run \`make test-ios\`, which makes both."
fixtures=$(cd "$EDGE_CASE_FIXTURES" && pwd -P)
executorch=$("$python" -c 'import executorch; print(list(executorch.__path__)[0])')
executorch=$(cd "$executorch" && pwd -P) # .venv may be a link to a folder outside the repository.

# Each checkout has its own build folder, since SwiftPM's records hold absolute paths.
build=$cache/build-$(cksum <<<"$ios" | cut -d ' ' -f 1)
mkdir -p "$build"
written=$(mktemp -d)
trap 'rm -rf "$written"' EXIT

echo "== Workflow"
PATH=$PATH:$cache/actionlint/bin
if ! command -v actionlint >/dev/null; then
  command -v micromamba >/dev/null || fail "Install actionlint, or micromamba to fetch it."
  micromamba create --yes --quiet --prefix "$cache/actionlint" --channel conda-forge actionlint
fi
actionlint "$repository"/.github/workflows/*.yml

check_swift=("$ios/scripts/check-swift.sh" "$fixtures" "$executorch" "$build" "$written")
if command -v swift >/dev/null; then
  "${check_swift[@]}"
else
  "$ios/scripts/with-debian-swift.sh" "$cache" \
    --read "$repository" --read "$fixtures" --read "$executorch" \
    --write "$build" --write "$written" \
    -- "${check_swift[@]}"
fi

echo "== Python reads what Swift wrote"
cd "$repository"
"$python" -m tests.sdk_fixtures check "$fixtures" "$written"
"$python" -m tests.sdk_finding check "$fixtures" "$written"
