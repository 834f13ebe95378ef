#!/usr/bin/env bash
# Installs a build, moves what was installed, and uses it as another project would.
#
#   install_test.sh BUILD_DIR [CMAKE_FLAG...]
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv "$scratch/first" "$prefix"
flags=("-Dcurvecast_ROOT=$prefix" "${@:2}")

"$prefix/bin/curvecast" --version
diff -r "$here/../../proto/curvecast" "$prefix/share/curvecast/proto/curvecast"
JOBS=1 "$here/consume.sh" "$prefix/bin/curvecast-server" "${flags[@]}"

build_headers() {
  cmake -S "$here/headers" -B "$scratch/$1" -G Ninja --log-level=WARNING --no-warn-unused-cli \
    "-DWANTED=$1" "${flags[@]}" "${@:2}"
  ninja -C "$scratch/$1" --quiet
}
build_headers core -DOPTIONAL=client -DCMAKE_DISABLE_FIND_PACKAGE_{gRPC,Protobuf}=ON
build_headers world -DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON
build_headers client
