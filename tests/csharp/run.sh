#!/usr/bin/env bash
# Usage: run.sh [PART_OF_A_NAME... | --bench]
# Installs the packages of build/dist into empty projects outside the checkout, and tests them against
# the programs in build/bin. Exits with 77 if there is no .NET SDK.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
dotnet=$root/client/csharp/dotnet.sh
version=$(.cmake/version.sh)
$dotnet --list-sdks >/dev/null
if [[ ! -e build/dist/Curvecast.$version.nupkg ]]; then
  echo "Run client/csharp/package.sh first" >&2
  exit 1
fi

work=$(mktemp -d "${TMPDIR:-/tmp}/curvecast-csharp-XXXXXX")
trap 'rm -rf "$work"' EXIT
export NUGET_PACKAGES=$work/packages
export CURVECAST_TEST_ROOT=$root CURVECAST_TEST_WORK=$work CURVECAST_TEST_VERSION=$version

mkdir "$work/tests"
cp -r tests/csharp/{*.cs,Support,Tests.csproj} "$work/tests"
tests/csharp/write-projects.sh "$work" "$version"
$dotnet build "$work/All.proj" --verbosity quiet -consoleLoggerParameters:NoSummary \
  -property:Configuration=Release -property:Packaged="$version" -property:RunAnalyzers=false
$dotnet "$work/tests/bin/Release/net8.0/Tests.dll" "$@"
