#!/usr/bin/env bash
# Writes build/dist/Curvecast.VERSION.nupkg and the Unity package build/dist/curvecast-unity-VERSION/,
# each with the Linux and Windows libraries of build/runtime/. Exits with 77 if there is no .NET SDK.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
version=$(.cmake/version.sh)
here=client/csharp
dist=build/dist
linux=build/runtime/linux/lib/libcurvecast.so
windows=build/runtime/windows/lib/curvecast.dll

for needed in $linux $windows build/runtime/{linux,windows}/third-party; do
  [[ -e $needed ]] || { echo "$needed is missing: build the C runtime first" >&2 && exit 1; }
done

add_notices() {
  mkdir -p "$1"
  cp -rL build/runtime/linux/third-party "$1/linux"
  cp -rL build/runtime/windows/third-party "$1/windows"
}

package_nuget() {
  local stage=build/csharp/nuget
  rm -rf $stage
  install -D -m 644 $linux $stage/runtimes/linux-x64/native/libcurvecast.so
  install -D -m 644 $windows $stage/runtimes/win-x64/native/curvecast.dll
  cp LICENSE $stage/LICENSE
  cp docs/csharp.md $stage/README.md
  add_notices $stage/third-party
  $here/dotnet.sh pack $here/src --configuration Release --verbosity quiet --output $dist \
    -property:Version="$version"
}

package_unity() {
  local folder=$dist/curvecast-unity-$version
  mkdir -p "$folder/Runtime/Generated"
  sed "s/@VERSION@/$version/" $here/unity/package.json >"$folder/package.json"
  cp $here/unity/{Curvecast.Managed.asmdef,csc.rsp} "$folder/Runtime"
  (cd $here/src && find . -name '*.cs' -exec cp --parents -t "$OLDPWD/$folder/Runtime" {} +)
  cp build/csharp/generated/*.cs "$folder/Runtime/Generated"
  install -D -m 644 $linux "$folder/Plugins/Linux/x86_64/libcurvecast.so"
  install -D -m 644 $windows "$folder/Plugins/Windows/x86_64/curvecast.dll"
  cp LICENSE "$folder/LICENSE.md"
  cp docs/csharp.md "$folder/README.md"
  add_notices "$folder/ThirdParty~"
  $here/unity/write-meta-files.sh "$folder"
}

$here/generate.sh
mkdir -p $dist
rm -rf $dist/Curvecast.*.nupkg $dist/curvecast-unity-*
package_nuget
package_unity
