#!/usr/bin/env bash
# Usage: schema.sh FOLDER
# Writes the messages' schema and types.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
protos=$(cd "$here/../../../proto" && pwd)
descriptors=$(mktemp)
trap 'rm -f "$descriptors"' EXIT

mkdir -p "$1"
protoc -I "$protos" --include_source_info --descriptor_set_out="$descriptors" \
  "$protos"/curvecast/v1/*.proto
node "$here/messages.js" "$descriptors" "$1"
