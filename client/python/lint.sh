#!/usr/bin/env bash
# Lints the package, its tests and its example, and checks the types of all but the tests.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

/usr/bin/python3 -m flake8 --config client/python/setup.cfg \
  client/python tests/python examples/python
client/python/stage.sh "$stage" >/dev/null
cp client/python/{generate_messages.py,setup.cfg} examples/python/*.py "$stage"
cd "$stage"
/usr/bin/python3 -m mypy --config-file setup.cfg .
