#!/usr/bin/env bash
# Link the app's manifest, resources and assets: link.sh SOURCES BUNDLE OUT
set -euo pipefail
sources=$1 bundle=$2 out=$3

rm -rf "$out"
mkdir -p "$out/java" "$out/robolectric/com/android/tools"
"$EDGE_CASE_PYTHON" -m edge_case embed "$bundle" --android "$out/assets"
# What Android's manifest merger would do. `desktop/manifests` tests with the real one.
sed -e 's/<manifest /&package="edgecase.demo" /' -e '/tools:node="remove"/d' \
    "$sources/AndroidManifest.xml" >"$out/AndroidManifest.xml"
aapt2 compile --dir "$sources/res" -o "$out/resources.zip"
aapt2 link "$out/resources.zip" -o "$out/resources.apk" --java "$out/java" -A "$out/assets" \
    --manifest "$out/AndroidManifest.xml" --min-sdk-version 29 --target-sdk-version 35 \
    -I /usr/share/android-framework-res/framework-res.apk
cat >"$out/robolectric/com/android/tools/test_config.properties" <<END
android_merged_manifest=$out/AndroidManifest.xml
android_resource_apk=$out/resources.apk
android_custom_package=edgecase.demo
END
