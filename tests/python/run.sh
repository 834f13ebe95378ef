#!/usr/bin/env bash
# Usage: run.sh [UNITTEST_ARGUMENT...]
# Installs the Linux wheel from build/dist/ outside the checkout, and tests it there.
set -euo pipefail
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

# "bare" has nothing but the wheel. "full" also sees Debian's NumPy, websockets and protobuf.
"$tests/install.sh" bare
"$tests/install.sh" full --system-site-packages
BARE_PYTHON=$project/bare/bin/python full/bin/python -B -W error::ResourceWarning \
  -m unittest discover --start-directory "$tests" "$@"
