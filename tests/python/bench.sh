#!/usr/bin/env bash
# Times the batches of the wheel in build/dist/ against C, on the wheel's own library.
set -euo pipefail
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

"$tests/install.sh" venv --system-site-packages
package=$(echo "$project"/venv/lib/*/site-packages/curvecast)
cc -O2 -shared -fPIC -I "$tests/../../client/c" "$tests/bench.c" -o bench.so \
  -L "$package" -lcurvecast -Wl,-rpath,"$package"
venv/bin/python -B "$tests/bench.py" "$project/bench.so"
