#!/usr/bin/env bash
# Builds examples/ as a project of its own, outside the checkout, and checks what its programs say.
#
#   consume.sh SERVER [CMAKE_FLAG...]
#
# SERVER is the path of curvecast-server, or "none" where there is only the curve library.
set -euo pipefail
program=$1
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; wait; rm -rf "$scratch"' EXIT

cp "$(dirname "${BASH_SOURCE[0]}")"/../../examples/{CMakeLists.txt,*.cc} "$scratch"
cmake -S "$scratch" -B "$scratch/out" -G Ninja --log-level=WARNING "${@:2}"
ninja -C "$scratch/out" --quiet -j "${JOBS:-$(nproc)}"

# The length of y = x² from -1 to 1 is sqrt(5) + asinh(2) / 2.
"$scratch/out/curvecast-example-curves" | grep -x 'length 2.95788572'
[[ $program != none ]] || exit 0

exec {output}< <(exec "$program" --listen 127.0.0.1:0 --http off --store "$scratch/store")
server=$!
read -r _ _ address <&"$output"
diff <("$scratch/out/curvecast-example-tool" "$address") - <<'END'
length 400
post 0 0
post 100 50
post 0 100
END
echo "The server measured and baked the square."
