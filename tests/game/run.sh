#!/usr/bin/env bash
# Plays the example game in Chromium. It needs build/bin, or CURVECAST_BIN, and the npm package in
# build/dist. Arguments name the test files to run.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

../../examples/platformer-game/install.sh
[[ -d node_modules ]] || npm ci
(($#)) || set -- ./*.test.js
node --test --test-concurrency=1 --test-reporter=spec "$@"
