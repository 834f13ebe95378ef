#!/usr/bin/env bash
# Runs the `dotnet` of find-dotnet.sh with no telemetry, no first-run work, no network checks and no
# build server that outlives it. Exits with 77 if there is none.
set -euo pipefail
dotnet=$("$(dirname "${BASH_SOURCE[0]}")/find-dotnet.sh") || {
  status=$?
  echo "C# needs the .NET SDK 8, or micromamba to install it" >&2
  exit $status
}

export DOTNET_ROOT
DOTNET_ROOT=$(dirname "$(readlink -f "$dotnet")")
export PATH=$DOTNET_ROOT:$PATH
export DOTNET_CLI_HOME=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/curvecast/dotnet/home
mkdir -p "$DOTNET_CLI_HOME"

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_EnableDiagnostics=0 DOTNET_LTTNG=0
export DOTNET_NOLOGO=1 DOTNET_SKIP_FIRST_TIME_EXPERIENCE=1 DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true NUGET_CERT_REVOCATION_MODE=offline
export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0
# MSBuild reads these two as properties.
export UseSharedCompilation=false NuGetAudit=false
# So that it needs no ICU.
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
exec "$dotnet" "$@"
