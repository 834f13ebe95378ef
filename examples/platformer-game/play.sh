#!/usr/bin/env bash
# Starts a Curvecast server with a temporary store, loads the level, and runs the game until Ctrl-C.
set -euo pipefail

if (($# != 1)); then
  echo "Usage: $0 BIN_DIR (the folder that holds curvecast and curvecast-server)" >&2
  exit 2
fi
programs=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
./install.sh

scratch=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
trap 'echo; exit 0' INT TERM

# Curvecast must be told the game's origin, so the game's port is chosen first.
port=${PORT:-$(node -e 'const probe = net.createServer().listen(0, "127.0.0.1", () => {
  console.log(String(probe.address().port));
  probe.close();
})')}

: >"$scratch/log"
"$programs/curvecast-server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --store "$scratch/store" \
  --allow-origin "http://127.0.0.1:$port" --allow-origin "http://localhost:$port" \
  >>"$scratch/log" 2>&1 &
started+=($!)
SECONDS=0
until address=$(sed -n 's/^listening on //p' "$scratch/log") &&
  viewer=$(sed -n 's/^viewer on //p' "$scratch/log") && [[ $address && $viewer ]]; do
  if ! kill -0 "${started[0]}" 2>/dev/null || ((SECONDS > 30)); then
    echo "Curvecast did not start:" >&2
    cat "$scratch/log" >&2
    exit 1
  fi
  sleep 0.05
done
"$programs/curvecast" push level --server "$address" | tail -n 1

cat <<END

Edit the level:  $viewer/#isles/ferry_path
Or its file:     $(printf %q "$programs/curvecast") push $(printf %q "$PWD/level") \\
                   --watch --blend 500 --server $address
Ctrl-C stops everything and discards the viewer's edits.

END
PORT=$port CURVECAST_URL=$viewer node server/main.js &
started+=($!)
wait $!
