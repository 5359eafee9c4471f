#!/usr/bin/env bash
# Everything that can be checked without a phone, from a bare Debian 12. `make test-android` runs it.
# Its arguments go to Gradle: -PupdateApi writes the dumps of the public API.
set -euo pipefail
cd "$(dirname "$0")/.."
source android_demo/desktop/tools.sh

(cd android_demo && ktlint '**/*.kt' '**/*.kts' '!**/build/**')

# Daemons of this run's own, so that stopping them stops no one else's.
daemons=-Dorg.gradle.daemon.registry.base=$PWD/.cache/android/check
trap 'gradle "$daemons" --stop --quiet' EXIT
build() { desktop_gradle "$daemons" -Pkotlin.incremental=false "$@"; }

rm -rf android_demo/sdk/build/repository
prepare_app
build :desktop:platform:makeSdk
build publish :app:assembleOnnxRelease :app:compileExecutorchReleaseKotlin fetchLint
# An app of its own, which knows the SDK only as it is published.
project=android_demo/example build assembleRelease
build "$@" --continue :sdk:core:test :app:testOnnxReleaseUnitTest :checks:test
# Offline, since lint would otherwise ask other hosts for news.
build --offline :app:lintOnnxRelease

for checker in tests.sdk_fixtures tests.sdk_finding; do
    "$EDGE_CASE_PYTHON" -m $checker check "$EDGE_CASE_FIXTURES" android_demo/sdk/core/build/written
done
