#!/usr/bin/env bash
# Starts a server with a temporary store, loads this folder's assets and asks it some questions.
# Started from a terminal, it then keeps the server and its viewer running until Ctrl-C.
set -euo pipefail

if (($# != 1)); then
  echo "Usage: $0 BIN_DIR (the folder that holds curvecast and curvecast-server)" >&2
  exit 2
fi
programs=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scratch=$(mktemp -d)
: >"$scratch/log"
"$programs/curvecast-server" --listen 127.0.0.1:0 --http 127.0.0.1:0 --store "$scratch/store" \
  >>"$scratch/log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null || true; wait "$server" || true; rm -rf "$scratch"' EXIT

until address=$(sed -n 's/^listening on //p' "$scratch/log") && [[ $address ]]; do
  if ! kill -0 "$server" 2>/dev/null || ((SECONDS > 30)); then
    echo "The server did not start:" >&2
    cat "$scratch/log" >&2
    exit 1
  fi
  sleep 0.05
done
export CURVECAST_SERVER=$address
viewer=$(sed -n 's/^viewer on //p' "$scratch/log")
echo "A server is listening on $address."

# Prints a remark and a command, and runs the command.
show() {
  printf '\n# %s\n$ curvecast %s\n' "$1" "${*:2}"
  "$programs/curvecast" "${@:2}"
}

show "A table of waypoints becomes a spline." put examples/heron_ring.closed.csv
show "An asset file holds splines, tracks and frame tracks." put examples/paddock.json
show "How long is a lap?" measure heron_ring
show "Where is a car after 0, 500 and 1000 metres, and which way does it face?" \
  sample heron_ring --distance 0,500,1000 --columns distance,value,heading
show "How high is the door, as it opens and drops?" \
  sample paddock/garage_door --time 0,600,2000,3250,4000
show "Which cell of the sprite sheet shows? As JSON, for a tool." \
  sample paddock/start_lights --time 0,2500,4000 --json
show "Marshals' posts, evenly spaced around the lap." \
  bake heron_ring --count 9 --columns distance,value

printf '\n# The other examples, all in motion.\n$ curvecast put examples/*.json\n'
"$programs/curvecast" put examples/*.json --note "Load the examples" | tail -n 1
show "How far have two cars come after a minute of the race? The second has pitted." \
  sample race/car_01 race/car_02 --time 63000 --columns travelled

if [[ ! -t 0 || ! -t 1 ]]; then
  printf '\nThe viewer was on %s. Start this from a terminal to keep it running.\n' "$viewer"
  exit 0
fi
trap 'echo; exit 0' INT
cat <<END

Open the viewer:  $viewer
In another shell: export CURVECAST_SERVER=$address PATH=$(printf %q "$programs"):\$PATH
See the railway:  $viewer/#railway/engine
See the race:     $viewer/#race/camera
Ctrl-C stops the server and discards your edits.
END
wait "$server" || {
  echo "The server stopped:" >&2
  cat "$scratch/log" >&2
  exit 1
}
