#!/usr/bin/env bash
# Usage: stage.sh FOLDER [WAY...]
# Writes the importable package to FOLDER/curvecast: its sources, the generated messages, and the
# library and notices of each WAY (linux, windows). Prints the version.
set -euo pipefail
package=$(realpath -m "$1")/curvecast
shift
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
version=$(.cmake/version.sh)

rm -rf "$package"
mkdir -p "$package"
cp client/python/curvecast/{*.py,py.typed} LICENSE "$package"
echo "__version__ = \"$version\"" >"$package/_version.py"
protoc -I proto --include_source_info -o "$package/descriptors" proto/curvecast/v1/*.proto
/usr/bin/python3 client/python/generate_messages.py "$package/descriptors" "$package"
rm "$package/descriptors"

declare -A libraries=([linux]=libcurvecast.so [windows]=curvecast.dll)
for way in "$@"; do
  cp -L "build/runtime/$way/lib/${libraries[$way]}" "$package"
  mkdir -p "$package/third-party"
  cp -rL "build/runtime/$way/third-party" "$package/third-party/$way"
done
echo "$version"
