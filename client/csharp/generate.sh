#!/usr/bin/env bash
# Writes the typed messages and calls to build/csharp/generated/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
export LC_ALL=C
out=build/csharp
mkdir -p $out

protoc --proto_path=proto --include_source_info --descriptor_set_out=$out/descriptors.pb \
  proto/curvecast/v1/*.proto
client/csharp/dotnet.sh build client/csharp/generator --configuration Release --verbosity quiet \
  -consoleLoggerParameters:NoSummary
client/csharp/dotnet.sh $out/artifacts/bin/Generator/release/Generator.dll $out/descriptors.pb \
  $out/generated
