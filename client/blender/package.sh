#!/usr/bin/env bash
# Usage: package.sh [WAY...], by default linux and windows.
# Writes the add-on's zip to build/dist/, with those libraries from build/runtime/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
(($#)) || set -- linux windows
dist=$PWD/build/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

version=$(client/blender/stage.sh "$stage" "$@")
mkdir -p "$dist"
rm -f "$dist"/curvecast-blender-*.zip
cd "$stage"
zip -qrX "$dist/curvecast-blender-$version.zip" curvecast_live
