#!/usr/bin/env bash
# Everything that can be checked without a phone, from a bare Debian 12. `make test-android` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
    echo "android_demo/check.sh: $*" >&2
    exit 1
}

export EDGE_CASE_PYTHON=$PWD/.venv/bin/python
[[ -f ${EDGE_CASE_FIXTURES:-}/expected.json && -x $EDGE_CASE_PYTHON ]] ||
    fail "it needs .venv and EDGE_CASE_FIXTURES. Run: make test-android"
EDGE_CASE_FIXTURES=$(realpath "$EDGE_CASE_FIXTURES")
EDGE_CASE_EXECUTORCH_WHEEL=$("$EDGE_CASE_PYTHON" -c \
    'import sysconfig; print(sysconfig.get_path("platlib"))')/executorch
export EDGE_CASE_FIXTURES EDGE_CASE_EXECUTORCH_WHEEL
export ORT_DISABLE_TELEMETRY=1

debian=(aapt android-framework-res g++ openjdk-17-jdk-headless unzip)
if ! dpkg --status "${debian[@]}" &>/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    { apt-get update -qq && apt-get install -qq --no-install-recommends "${debian[@]}"; } ||
        fail "it needs Debian's packages ${debian[*]}. Install them, or run it as root."
fi

conda=(gradle=9.3.1 ktlint=1.8.0)
export CONDA_PREFIX=$PWD/.cache/android/tools
if [[ $(cat "$CONDA_PREFIX/installed" 2>/dev/null) != "${conda[*]}" ]]; then
    command -v micromamba >/dev/null ||
        fail "it needs micromamba on the PATH, to install ${conda[*]} from conda-forge."
    rm -rf "$CONDA_PREFIX"
    # Their one dependency is a JDK. Debian's is used, since it trusts the system's certificates.
    micromamba create --quiet --yes --no-deps --prefix "$CONDA_PREFIX" --channel conda-forge \
        "${conda[@]}"
    echo "${conda[*]}" >"$CONDA_PREFIX/installed"
fi
JAVA_HOME=/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)
export JAVA_HOME PATH=$CONDA_PREFIX/bin:$PATH
# These runs are too short for the optimising compiler to repay its time.
export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

(cd android_demo && ktlint '**/*.kt' '**/*.kts' '!**/build/**')

sdk=android_demo/sdk
rm -rf $sdk/build/repository
gradle --project-dir $sdk --no-daemon --console=plain -Pdesktop \
    -Pkotlin.compiler.execution.strategy=in-process -Pkotlin.incremental=false test publish

"$EDGE_CASE_PYTHON" -m tests.sdk_fixtures check "$EDGE_CASE_FIXTURES" $sdk/core/build/written

for module in android executorch onnx; do
    published=("$sdk"/build/repository/edgecase/"$module"/*/"$module"-*.aar)
    unzip -tq "${published[0]}" AndroidManifest.xml classes.jar R.txt
    pom=${published[0]%.aar}.pom
    [[ $module == android ]] || grep -q "<artifactId>$module.*-android<" "$pom" ||
        fail "$pom does not bring its runtime."
done
