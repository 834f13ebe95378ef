#!/usr/bin/env bash
# Unpacks the Debian source packages that the runtime compiles in, and prints the folder that holds
# them: protobuf/, highway/ and zlib/. The first two are the sources of the installed development
# packages, so Protobuf matches protoc. They come from this system's own mirrors, once, and need no
# root.
set -euo pipefail

packages=(libprotobuf-dev libhwy-dev)
# shellcheck disable=SC2016  # dpkg-query expands these.
mapfile -t sources < <(dpkg-query -W -f '${source:Package}=${source:Version}\n' "${packages[@]}" | sort -u)
# Only its CRC-32 is used, which every version has.
sources+=(zlib)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/curvecast/sources
folder=$cache/$(printf '%s\n' "${sources[@]}" | sha256sum | cut -c1-12)

# A deb-src line for each Debian suite that binary packages come from.
source_list() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  # shellcheck disable=SC2016  # apt-get expands these.
  apt-get indextargets --format "deb-src [signed-by=$keyring] "'$(REPO_URI) $(RELEASE) main' \
    'Origin: Debian' 'Component: main' 'Identifier: Packages' | uniq
}

private_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- \
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Takes NAME or NAME=VERSION from the first suite that serves it. A suite may list files that it lacks.
download() {
  local suite
  for suite in "${suites[@]}"; do
    if [[ $(<sources.list) != "$suite" ]]; then
      echo "$suite" >sources.list
      private_apt update || continue
    fi
    private_apt source --download-only --only-source "$1" && return
  done
  echo "No mirror has the source of $1. Run apt-get update, and upgrade ${packages[*]}."
  return 1
}

fetch() {
  local source name suites
  echo "Fetching the sources of ${sources[*]}"
  mapfile -t suites < <(source_list)
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/partial.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  mkdir -p lists/partial unpacked
  touch sources.list
  for source in "${sources[@]}"; do
    name=${source%%=*}
    download "$source"
    # apt has checked the files against the mirror's signed index.
    dpkg-source --no-check --no-copy -q --extract "$name"_*.dsc "unpacked/$name"
  done
  # Another build may have got there first.
  mv --no-target-directory unpacked "$folder" || [[ -d $folder ]]
}

[[ -d $folder ]] || fetch >&2
echo "$folder"
