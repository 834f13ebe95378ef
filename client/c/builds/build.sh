#!/usr/bin/env bash
# Usage: build.sh linux|windows|wasm [TARGET...]
# Builds the C library as it is shipped into build/runtime/WAY/lib/, or else the given targets.
# RUNTIME_ROOT names another folder than build/runtime.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
export CCACHE_BASEDIR=$PWD

way=$1
shift
folder=${RUNTIME_ROOT:-build/runtime}/$way
sources=CURVECAST_SOURCES:PATH=$(client/c/builds/fetch-sources.sh)
if [[ ! -f $folder/build.ninja ]] || ! grep -qxF "$sources" "$folder/CMakeCache.txt"; then
  cmake -S . -B "$folder" -G Ninja --toolchain "$PWD/client/c/builds/$way/toolchain.cmake" \
    "-DCURVECAST_RUNTIME=$way" "-D$sources" -DCURVECAST_SERVICE=OFF -DCURVECAST_INSTALL=OFF \
    -DCURVECAST_WERROR=ON "-DCMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache)" --log-level=WARNING
fi
ninja -C "$folder" -j "${JOBS:-$(nproc)}" "$@"
