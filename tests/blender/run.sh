#!/usr/bin/env bash
# Usage: run.sh [UNITTEST_ARGUMENT...]
# Installs the add-on from build/dist/ into an empty user folder, and tests it in Blender without a
# window. It prints the worst differences from Blender's own evaluation.
set -euo pipefail
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"

# Debian's Blender takes its Python's folders from the first python3 on the path.
env -u CURVECAST_TOKEN PATH="/usr/bin:$PATH" HOME="$home" XDG_CONFIG_HOME="$home/config" \
  TMPDIR="$home" blender -b --factory-startup -noaudio --python-exit-code 1 \
  --python "$tests/main.py" -- "$@"
