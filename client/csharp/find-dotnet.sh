#!/usr/bin/env bash
# Prints the path of a `dotnet` that has the .NET SDK 8: the one on the PATH, or else one from
# conda-forge, which micromamba installs once in the user's cache folder. Where there is none to be
# had, it prints nothing and exits with 77. A failed installation leaves install.log in that folder.
set -uo pipefail

readonly kNone=77
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/curvecast/dotnet
installed=$cache/sdk/lib/dotnet/dotnet

# It uses its newest SDK, and a later one would download the reference assemblies that 8 comes with.
usable() { [[ -x $1 && $("$1" --list-sdks 2>/dev/null | tail -n 1) == 8.* ]]; }

if on_path=$(command -v dotnet) && usable "$on_path"; then
  echo "$on_path"
  exit 0
fi

if [[ ! -e $cache/complete ]] || ! usable "$installed"; then
  command -v micromamba >/dev/null && mkdir -p "$cache" 2>/dev/null || exit $kNone
  exec 9>"$cache/lock" && flock 9 || exit $kNone
  # Another run may have installed it while this one waited for the lock.
  if [[ ! -e $cache/complete ]] || ! usable "$installed"; then
    rm -rf "$cache/sdk" "$cache/complete"
    micromamba create --yes --prefix "$cache/sdk" --override-channels --channel conda-forge \
      dotnet-sdk=8 >"$cache/install.log" 2>&1 || exit $kNone
    usable "$installed" && touch "$cache/complete" || exit $kNone
  fi
fi
echo "$installed"
