#!/usr/bin/env bash
# Usage: stage.sh FOLDER [WAY...]
# Writes the add-on to FOLDER/curvecast_live, with the Python package and the library of each WAY
# inside it. Prints the version.
set -euo pipefail
addon=$(realpath -m "$1")/curvecast_live
shift
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

version=$(client/python/stage.sh "$addon" "$@")
cp client/blender/curvecast_live/*.py "$addon"
mv "$addon/curvecast/LICENSE" "$addon"
sed -i "s/\"version\": (0, 0, 0)/\"version\": (${version//./, })/" "$addon/__init__.py"
echo "$version"
