#!/usr/bin/env bash
# Lints the add-on and its tests, and checks the add-on's types.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
config=$PWD/client/blender/setup.cfg
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

/usr/bin/python3 -m flake8 --config "$config" client/blender tests/blender
client/blender/stage.sh "$stage" >/dev/null
cd "$stage"
/usr/bin/python3 -m mypy --config-file "$config" curvecast_live
