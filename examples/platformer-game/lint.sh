#!/usr/bin/env bash
# Runs ESLint on the game and its tests, and tsc on the game's JSDoc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
game=examples/platformer-game

"$game/install.sh"
"$game/node_modules/.bin/eslint" --config "$game/eslint.config.js" --max-warnings 0 "$game" tests/game
"$game/node_modules/.bin/tsc" --project "$game"
