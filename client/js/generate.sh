#!/usr/bin/env bash
# Writes src/generated/: the messages' schema and types, and the WebAssembly modules. After this,
# src/ can be served as it is.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

generate/schema.sh src/generated
for module in curvecast curvecast-tools; do
  wasm=../../build/runtime/wasm/lib/$module.wasm
  install -m 644 "$wasm" src/generated/
  printf "/** @type {string} */\nexport default '%s';\n" "$(gzip -9n <"$wasm" | base64 -w0)" \
    >"src/generated/embedded_${module/-/_}.js"
done
