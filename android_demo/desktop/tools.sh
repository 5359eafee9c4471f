# Source this in the repository's root. It installs what a build needs where there is no Android SDK,
# and defines `desktop_gradle` and `prepare_app`.

fail() {
    echo "android_demo: $*" >&2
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

debian=(g++ openjdk-17-jdk-headless)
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
export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m -XX:+UseSerialGC"

# The task :desktop:platform:makeSdk writes it.
export ANDROID_HOME=$PWD/android_demo/desktop/platform/build/sdk
unset ANDROID_SDK_ROOT
assets=$PWD/android_demo/build/assets

desktop_gradle() {
    gradle --project-dir "${project:-android_demo}" --console=plain --max-workers=1 \
        -Pandroid.builder.sdkDownload=false -Pkotlin.compiler.execution.strategy=in-process \
        -PexecutorchStandIn -Passets="$assets" "$@"
}

# The app gets a built-in model, since the tests' own is too coarse to find things on a desk. Its
# tests show the samples to the camera.
prepare_app() {
    local out=android_demo/build
    rm -rf $out/bundle $out/samples "$assets"
    "$EDGE_CASE_PYTHON" -m edge_case export small --to onnx --out $out/bundle
    "$EDGE_CASE_PYTHON" -m edge_case embed $out/bundle --engine onnx --android "$assets/onnx"
    "$EDGE_CASE_PYTHON" -m edge_case samples $out/samples
}
