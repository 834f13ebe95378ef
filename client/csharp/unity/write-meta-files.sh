#!/usr/bin/env bash
# Usage: write-meta-files.sh FOLDER
# Gives each file and folder of a Unity package its .meta file. A GUID is a hash of the path, so it
# is the same in every build and version, and a project's references survive an upgrade.
set -euo pipefail
cd "$1"

# Arguments: the first line of a platform, whether it is enabled, and its settings.
platform() {
  printf '  - first:\n      %s\n    second:\n      enabled: %s\n' "$1" "$2"
  shift 2
  if (($# == 0)); then echo '      settings: {}'; else
    echo '      settings:'
    printf '        %s\n' "$@"
  fi
}

# Arguments: the editor's system, and the one player that gets the library.
plugin() {
  local player
  printf '%s\n' 'PluginImporter:' '  externalObjects: {}' '  serializedVersion: 2' '  iconMap: {}' \
    '  executionOrder: {}' '  defineConstraints: []' '  isPreloaded: 0' '  isOverridable: 0' \
    '  isExplicitlyReferenced: 0' '  validateReferences: 1' '  platformData:'
  platform 'Any: ' 0
  platform 'Editor: Editor' 1 'CPU: x86_64' 'DefaultValueInitialized: true' "OS: $1"
  for player in Linux64 OSXUniversal Win Win64; do
    if [[ $player == "$2" ]]; then
      platform "Standalone: $player" 1 'CPU: x86_64'
    else
      platform "Standalone: $player" 0 'CPU: None'
    fi
  done
}

plain() { printf '%s:\n  externalObjects: {}\n' "$1"; }

importer() {
  [[ ! -d $1 ]] || echo 'folderAsset: yes'
  case $1 in
    *.so) plugin Linux Linux64 ;;
    *.dll) plugin Windows Win64 ;;
    *.cs) plain MonoImporter && echo '  serializedVersion: 2' ;;
    *.asmdef) plain AssemblyDefinitionImporter ;;
    package.json) plain PackageManifestImporter ;;
    *.md) plain TextScriptImporter ;;
    *) plain DefaultImporter ;;
  esac
}

# Unity ignores a folder whose name ends in ~.
mapfile -t paths < <(find . -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -printf '%P\n')
for path in "${paths[@]}"; do
  guid=$(printf 'com.curvecast.runtime/%s' "$path" | md5sum)
  {
    printf 'fileFormatVersion: 2\nguid: %s\n' "${guid%% *}"
    importer "$path"
    printf '  %s: \n' userData assetBundleName assetBundleVariant
  } >"$path.meta"
done
