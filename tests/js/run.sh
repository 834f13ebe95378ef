#!/usr/bin/env bash
# Usage: run.sh [bench | NAME.test.js...]
# Installs the package from build/dist into an empty project outside the checkout, and runs the
# tests there. Needs client/js/package.sh to have run, and `npm ci` in this folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
here=$PWD
CURVECAST_CHECKOUT=$(cd ../.. && pwd)
export CURVECAST_CHECKOUT
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

cp -r ./*.js support pages types "$project"
cd "$project"
echo '{"private": true, "type": "module"}' >package.json
# Its one dependency comes from this folder too, so that no registry is needed.
npm install --silent --offline --no-audit --install-links "$here/node_modules/ws" \
  "$CURVECAST_CHECKOUT"/build/dist/curvecast-[0-9]*.tgz
for name in @types phaser playwright-core three typescript vite; do
  ln -s "$here/node_modules/$name" node_modules/
done

if [[ ${1:-} == bench ]]; then
  node bench.js
else
  (($#)) || set -- ./*.test.js
  node --expose-gc --test --test-concurrency=2 --test-reporter=spec "$@"
fi
