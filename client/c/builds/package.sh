#!/usr/bin/env bash
# Usage: package.sh WAY...
# Packs each library that build.sh has made, with its header and notices, into build/dist/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
dist=$PWD/build/dist
mkdir -p "$dist"

# Copies Debian's copyright file of each NAME=PACKAGE, and the common licences that they refer to.
add_notices() {
  local notices=$1/third-party pair common
  shift
  mkdir "$notices"
  for pair in "$@"; do cp -L "/usr/share/doc/${pair#*=}/copyright" "$notices/${pair%=*}.txt"; done
  grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$notices"/* | sort -u |
    while read -r common; do [[ ! -f $common ]] || cp -L "$common" "$notices/"; done
}

package() {
  local way=$1 stage=build/runtime/$1/package version name folder
  local notices=(protobuf=libprotobuf-dev fmt=libfmt-dev expected=libexpected-dev zlib=zlib1g-dev)
  version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "build/runtime/$way/CMakeCache.txt")
  name=curvecast-c-$version-$way
  [[ $way == wasm ]] || name+=-x64
  case $way in
    linux) notices+=(highway=libhwy-dev gcc-runtime=gcc-12-base) ;;
    windows) notices+=(highway=libhwy-dev gcc-runtime=gcc-mingw-w64-base mingw-w64=mingw-w64-common) ;;
    wasm) notices+=(llvm-runtime=libc++-19-dev-wasm32 wasi-libc=wasi-libc) ;;
  esac

  folder=$stage/$name
  rm -rf "$stage" "$dist"/curvecast-c-*-"$way"[-.]*
  mkdir -p "$folder/proto/curvecast/v1"
  cp client/c/curvecast.h LICENSE "build/runtime/$way"/lib/* "$folder"
  cp proto/curvecast/v1/*.proto "$folder/proto/curvecast/v1"
  [[ ! -d examples/c ]] || cp -r --parents examples/c "$folder"
  # The other languages' packages take the notices from here too.
  rm -rf "build/runtime/$way/third-party"
  add_notices "build/runtime/$way" "${notices[@]}"
  # Boost's file lists every source, in 2 MB. Asio and Beast are under this one licence.
  [[ $way == wasm ]] || awk -v RS= '/^License: BSL-1.0\n/' /usr/share/doc/libboost1.*-dev/copyright \
    >"build/runtime/$way/third-party/boost.txt"
  cp -r "build/runtime/$way/third-party" "$folder"
  if [[ $way == windows ]]; then
    (cd "$stage" && zip -qrX "$dist/$name.zip" "$name")
  else
    tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" "$name"
  fi
}

for way in "$@"; do package "$way"; done
