#!/usr/bin/env bash
# Usage, at the top of the checkout: write-projects.sh FOLDER VERSION
# Writes a user's projects round the examples of docs/csharp.md, and All.proj, which builds them.
set -euo pipefail
work=$1
version=$2
unity=$PWD/build/dist/curvecast-unity-$version

# The guide's C# example of this number.
example() {
  awk -v want="$1" '/^```/ { on = $0 == "```csharp" && ++seen == want; next } on' docs/csharp.md
}

# Arguments: its name, its properties and its items.
project() {
  mkdir -p "$work/$1"
  cat >"$work/$1/$1.csproj" <<XML
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <LangVersion>9.0</LangVersion><TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseAppHost>false</UseAppHost>$2
  </PropertyGroup>
  <ItemGroup>$3</ItemGroup>
</Project>
XML
}

cat >"$work/nuget.config" <<XML
<configuration>
  <packageSources><clear /><add key="dist" value="$PWD/build/dist" /></packageSources>
</configuration>
XML
program='<OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework>'
package="<PackageReference Include=\"Curvecast\" Version=\"$version\" />"

# The server of a test is on a free port, which is the program's argument.
project live "$program" "$package"
example 1 | sed 's|"http://127.0.0.1:7421"|args[0]|' >"$work/live/Program.cs"
grep -qF 'args[0]' "$work/live/Program.cs"

project pack "$program" "$package"
example 1 | awk -v line="$(example 2)" '{ print /ConnectAsync/ ? line : $0 }' >"$work/pack/Program.cs"

project windows "$program<RuntimeIdentifier>win-x64</RuntimeIdentifier>" "$package"
cp "$work/pack/Program.cs" "$work/windows"

# The Unity package's sources, with the settings that its asmdef and csc.rsp ask for.
project unity_sources '<TargetFramework>netstandard2.1</TargetFramework><Nullable>enable</Nullable>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>' "<Compile Include=\"$unity/Runtime/**/*.cs\" />"
project unity "$program" "<ProjectReference Include=\"../unity_sources/unity_sources.csproj\" />
    <None Include=\"$unity/Plugins/Linux/x86_64/libcurvecast.so\" CopyToOutputDirectory=\"Always\"
          Link=\"libcurvecast.so\" />"
cp "$work/live/Program.cs" "$work/unity"

# The other examples need only compile.
cat >"$work/tests/GuideExamples.cs" <<CS
using System.Numerics;
using System.Runtime.InteropServices;
using Curvecast;

static class GuideExamples
{
    static void Tick(Replica replica) { $(example 3)
    }
    static void Steer(View view) { $(example 4)
    }
    static void Play(View view) { $(example 5)
    }
    static async Task Call(Replica replica, string token) { $(example 6)
    }
    static void Pump(Replica replica) { $(example 7)
    }
    static void Open(uint socket, bool reliable) { }
    static void Send(uint socket, ReadOnlySpan<byte> message) { }
    static void Close(uint socket) { }
}
CS

cat >"$work/All.proj" <<'XML'
<Project DefaultTargets="Build">
  <ItemGroup><Each Include="*/*.csproj" /></ItemGroup>
  <Target Name="Restore"><MSBuild Projects="@(Each)" Targets="Restore" /></Target>
  <Target Name="Build"><MSBuild Projects="@(Each)" BuildInParallel="true" /></Target>
</Project>
XML
