#!/usr/bin/env bash
# Usage: package.sh [WAY...], by default linux and windows.
# Writes a wheel for each to build/dist/, from the libraries in build/runtime/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
(($#)) || set -- linux windows
declare -A platforms=([linux]=manylinux_2_28_x86_64 [windows]=win_amd64)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p build/dist

for way in "$@"; do
  version=$(client/python/stage.sh "$stage/$way" "$way")
  info=$stage/$way/curvecast-$version.dist-info
  mkdir "$info"
  mv "$stage/$way/curvecast/LICENSE" "$info"
  sed "s/@VERSION@/$version/" client/python/METADATA.in | cat - docs/python.md >"$info/METADATA"
  printf '%s\n' "Wheel-Version: 1.0" "Generator: curvecast" "Root-Is-Purelib: false" \
    "Tag: py3-none-${platforms[$way]}" >"$info/WHEEL"
  rm -f build/dist/curvecast-*-"${platforms[$way]}".whl
  /usr/bin/python3 -m wheel pack --dest-dir build/dist "$stage/$way"
done
