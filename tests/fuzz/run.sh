#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]
# Builds the fuzzers into build-fuzz/, and runs the targets (all by default) side by side.
# Needs the world and publish libraries in build/.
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

# Usage: build FOLDER PROGRAM CMAKE_OPTION...
build() {
  [[ -f $1/build.ninja ]] || CC=clang CXX=clang++ cmake -B "$1" -G Ninja "${@:3}" \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache --log-level=WARNING
  nice ninja -C "$1" -j "${JOBS:-$(nproc)}" "$2"
}

# The targets of the C interface are named c-SOMETHING, and the others are parsers.
if grep -qv '^c-' < <(printf '%s\n' "${targets[@]}"); then
  build build-fuzz curvecast-fuzz -S tests/fuzz/instrumented
fi
if grep -q '^c-' < <(printf '%s\n' "${targets[@]}"); then
  build build-fuzz/c curvecast-fuzz-c -S . -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=-O1 \
    -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address"
fi

fuzz() {
  local target=$1 folder=build-fuzz/runs/$1 outcome=clean cpu runs TIMEFORMAT='%U %S'
  local fuzzer=build-fuzz/curvecast-fuzz
  [[ $target != c-* ]] || fuzzer=build-fuzz/c/bin/curvecast-fuzz-c
  mkdir -p "$folder/corpus"
  cpu=$({ time TMPDIR=$folder nice -n 19 "$fuzzer" "--target=$target" \
    "-max_total_time=$seconds" -max_len=4096 -timeout=60 -print_final_stats=1 \
    "-artifact_prefix=$folder/" "$folder/corpus" "tests/fuzz/seeds/$target" \
    >"$folder/log" 2>&1; } 2>&1) || outcome="FAILED, see $folder/log"
  runs=$(awk '/number_of_executed_units/ { print $2 }' "$folder/log")
  printf '%-14s %9d runs %5d CPU s  %s\n' "$target" "${runs:-0}" \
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
