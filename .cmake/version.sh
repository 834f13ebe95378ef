#!/usr/bin/env bash
# Prints the version in the top CMakeLists.txt, which every package carries.
set -euo pipefail
sed -n 's/^project(curvecast VERSION \([0-9.]*\).*/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../CMakeLists.txt"
