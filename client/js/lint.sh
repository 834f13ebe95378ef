#!/usr/bin/env bash
# Lints the package and its tests with the viewer's rules, and checks the package's types.
# Needs `npm ci` here and in tests/web.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

client/js/generate.sh
tests/web/node_modules/.bin/eslint --config tests/web/eslint.config.js --max-warnings 0 \
  --ignore-pattern client/js/src/generated client/js tests/js
client/js/node_modules/.bin/tsc --project client/js --noEmit --emitDeclarationOnly false
