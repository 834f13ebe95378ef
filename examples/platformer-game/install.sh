#!/usr/bin/env bash
# Installs what the game needs. Your own project would run `npm install curvecast-VERSION.tgz`. Here
# the package is left out of the lock file, because its hash changes with every build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

version=$(../../.cmake/version.sh)
package=../../build/dist/curvecast-$version.tgz
if [[ ! -f $package ]]; then
  echo "There is no build/dist/curvecast-$version.tgz. ./dev package makes it." >&2
  exit 1
fi

wanted=$(cat package-lock.json "$package" | sha256sum)
if [[ $(cat node_modules/.installed 2>/dev/null) != "$wanted" ]]; then
  rm -rf node_modules/curvecast node_modules/.vite
  npm install --no-save --prefer-offline --ignore-scripts "$package"
  echo "$wanted" >node_modules/.installed
fi
