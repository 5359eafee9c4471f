#!/usr/bin/env bash
# Build the shim as LIBRARY, over the executorch package in the folder WHEEL.
#
#     build.sh WHEEL LIBRARY [JDK]
#
# With a JDK's folder, the library has the JNI functions too.
set -euo pipefail
wheel=$1 library=$2 jdk=${3:-}

# Nothing calls the backend and the kernels by name: they register themselves when they are loaded.
if [[ $(uname) == Linux ]]; then keep_unused=-Wl,--no-as-needed; fi
c++ -std=c++17 -Wall -shared -fPIC -DC10_USING_CUSTOM_GENERATED_MACROS \
  -isystem "$wheel/include" -isystem "$wheel/include/executorch/runtime/core/portable_type/c10" \
  ${jdk:+-DSHIM_JNI -isystem "$jdk/include" -isystem "$jdk/include/linux"} \
  "$(dirname "$0")/shim.cpp" -o "$library" \
  -L"$wheel/lib" -Wl,-rpath,"$wheel/lib" ${keep_unused:+"$keep_unused"} \
  -lexecutorch -lexecutorch_{backend_xnnpack,kernels_optimized,kernels_quantized,threadpool}
