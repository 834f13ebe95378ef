#!/usr/bin/env bash
# Writes the npm package to build/dist/curvecast-VERSION.tgz.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
top=$(cd ../.. && pwd)
version=$("$top/.cmake/version.sh")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

./generate.sh
[[ -x node_modules/.bin/tsc ]] || npm ci
node_modules/.bin/tsc --noCheck --rootDir src --outDir "$stage/types"
cp -r src package.json "$top/LICENSE" "$stage"
mv "$stage/src/generated/messages.d.ts" "$stage/types/generated"
cp -rL "$top/build/runtime/wasm/third-party" "$stage"
cp "$top/docs/javascript.md" "$stage/README.md"

mkdir -p "$top/build/dist"
rm -f "$top"/build/dist/curvecast-[0-9]*.tgz
cd "$stage"
npm pkg set "version=$version"
npm pkg delete devDependencies
npm pack --silent --pack-destination "$top/build/dist"
