#!/usr/bin/env bash
# Generates the Python package `curvecast.v1` beside this script.
# Usage: make-stubs.sh [PROTO_DIR], where the default is the checkout's proto/.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
protos=${1:-$here/../../proto}

if ! plugin=$(command -v grpc_python_plugin); then
  echo "grpc_python_plugin is missing. On Debian, install protobuf-compiler-grpc." >&2
  exit 1
fi
protoc -I "$protos" --plugin="protoc-gen-grpc=$plugin" \
  --python_out="$here" --pyi_out="$here" --grpc_out="$here" "$protos"/curvecast/v1/*.proto
