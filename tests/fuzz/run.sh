#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]
# Builds the fuzzer into build-fuzz/, and runs the targets (all by default) side by side.
# Needs the world library in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=$1
shift
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "SECONDS must be a whole number above 0, got \"$seconds\"" >&2
  exit 2
fi
targets=("$@")
(($#)) || mapfile -t targets < <(ls tests/fuzz/seeds)

if [[ ! -f build-fuzz/build.ninja ]]; then
  CC=clang CXX=clang++ cmake -S tests/fuzz/instrumented -B build-fuzz -G Ninja \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache --log-level=WARNING
fi
nice ninja -C build-fuzz -j "${JOBS:-$(nproc)}"

fuzz() {
  local target=$1 folder=build-fuzz/runs/$1 outcome=clean cpu runs TIMEFORMAT='%U %S'
  mkdir -p "$folder/corpus"
  cpu=$({ time TMPDIR=$folder nice -n 19 build-fuzz/curvecast-fuzz "--target=$target" \
    "-max_total_time=$seconds" -max_len=4096 -timeout=60 -print_final_stats=1 \
    "-artifact_prefix=$folder/" "$folder/corpus" "tests/fuzz/seeds/$target" \
    >"$folder/log" 2>&1; } 2>&1) || outcome="FAILED, see $folder/log"
  runs=$(awk '/number_of_executed_units/ { print $2 }' "$folder/log")
  printf '%-11s %9d runs %5d CPU s  %s\n' "$target" "${runs:-0}" \
    "$(awk '{ print int($1 + $2) }' <<<"$cpu")" "$outcome"
  [[ $outcome == clean ]]
}

pids=()
for target in "${targets[@]}"; do
  fuzz "$target" &
  pids+=($!)
done
status=0
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
exit $status
