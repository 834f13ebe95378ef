#!/usr/bin/env bash
# Usage: install.sh FOLDER [VENV_OPTION...]
# Makes a virtual environment of Debian's Python, with the Linux wheel from build/dist/.
set -euo pipefail
dist=$(dirname "${BASH_SOURCE[0]}")/../../build/dist
/usr/bin/python3 -m venv --without-pip "$@"
/usr/bin/python3 -m pip --isolated --python "$1/bin/python" install --quiet --no-index \
  --no-cache-dir --root-user-action ignore "$dist"/curvecast-*-manylinux*.whl
