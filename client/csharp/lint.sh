#!/usr/bin/env bash
# Checks the C# package and its tests: the compiler with nullable types, the SDK's analyzers, and
# `dotnet format`. A warning is an error. Exits with 77 if there is no .NET SDK.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
dotnet=client/csharp/dotnet.sh
folders=(client/csharp tests/csharp)

client/csharp/generate.sh
# The tests refer to the library, so this builds that too.
for project in client/csharp/generator tests/csharp/Tests.csproj; do
  $dotnet build $project --verbosity quiet -consoleLoggerParameters:NoSummary \
    -property:RunAnalyzersDuringBuild=true -property:EnforceCodeStyleInBuild=true
done
for folder in "${folders[@]}"; do
  $dotnet format whitespace "$folder" --folder --verify-no-changes
done
if grep -rnE --include='*.cs' '^.{101}' "${folders[@]}"; then
  echo "Those lines are over 100 columns" >&2
  exit 1
fi
