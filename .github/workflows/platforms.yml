# What `make test-ios` and `make test-android` cannot do without a Mac, the Android SDK and ExecuTorch's archive.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  core-ml:
    name: Core ML and Xcode (iOS ${{ matrix.ios }} packages)
    runs-on: macos-15
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        ios: [16, 18]
    env:
      EDGE_CASE_BUNDLE: ${{ github.workspace }}/build/bundle
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install ".[export]"
      - name: Export, checking parity on the real Core ML runtime
        run: |
          edge-case export small --out "$EDGE_CASE_BUNDLE" --to coreml --ios ${{ matrix.ios }}
          jq --exit-status 'all(.formats[]; .parity.checked_with == "runtime")' \
            "$EDGE_CASE_BUNDLE/manifest.json"
      - name: Test the Swift package's Apple layer
        run: swift test --package-path ios_demo/EdgeCase --filter AppleTests
      - name: Build the app and its benchmark for a phone
        run: |
          edge-case embed "$EDGE_CASE_BUNDLE" --ios ios_demo/App/EdgeCaseBundle
          xcodebuild build-for-testing -quiet \
            -project ios_demo/App/EdgeCaseDemo.xcodeproj -scheme EdgeCaseDemo \
            -destination generic/platform=iOS -derivedDataPath build/xcode CODE_SIGNING_ALLOWED=NO
      - name: Check that Xcode copied the bundle unchanged
        run: |
          diff -r -x .gitattributes ios_demo/App/EdgeCaseBundle \
            build/xcode/Build/Products/Release-iphoneos/EdgeCaseDemo.app/EdgeCaseBundle

  figures:
    name: Parity and speed on Core ML (${{ matrix.model }})
    runs-on: macos-15
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        model: [base, efficientnet]
    env:
      EDGE_CASE_BUNDLE: ${{ github.workspace }}/build/bundle
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install ".[export]"
      - name: Export the default model
        if: matrix.model == 'base'
        run: edge-case export --out "$EDGE_CASE_BUNDLE" --to coreml
      - name: Export an EfficientNet-B0, whose SiLU is the hard case for the Neural Engine
        if: matrix.model == 'efficientnet'
        run: edge-case export checkpoints/base-b0.safetensors --out "$EDGE_CASE_BUNDLE" --to coreml
      - name: Check that parity was on Core ML itself
        run: |
          jq --exit-status 'all(.formats[]; .parity.checked_with == "runtime")' \
            "$EDGE_CASE_BUNDLE/manifest.json"
      - run: edge-case bench "$EDGE_CASE_BUNDLE" --json >"macos.${{ matrix.model }}.json"
      - name: Keep the report, for benchmarks/results/devices
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: macos.${{ matrix.model }}
          path: macos.${{ matrix.model }}.json

  executorch:
    name: ExecuTorch engine for iOS
    runs-on: macos-15
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: xcodebuild build -quiet -scheme EdgeCaseExecuTorch -destination generic/platform=iOS
        working-directory: ios_demo/EdgeCaseExecuTorch

  android:
    name: Android apps, on the real SDK and runtimes
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install ".[export]"
      - name: Put a bundle in each flavour
        run: |
          edge-case export small --out build/bundle --to executorch,onnx
          for engine in executorch onnx; do
            edge-case embed build/bundle --engine $engine --android android_demo/app/src/$engine/assets
          done
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: gradle/actions/setup-gradle@v4
      - run: ./gradlew :app:assembleRelease :app:lintExecutorchRelease :app:lintOnnxRelease
        working-directory: android_demo
      - uses: actions/upload-artifact@v4
        with:
          name: android-apps
          path: android_demo/app/build/outputs/apk/*/release/*.apk
          if-no-files-found: error
