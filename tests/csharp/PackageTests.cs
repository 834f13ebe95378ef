using System.IO.Compression;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Text.Json.Nodes;

namespace Curvecast.Tests;

/// <summary>The two packages, as a user gets them.</summary>
internal static class PackageTests
{
    private static readonly string s_unity =
        Path.Join(Programs.Root, $"build/dist/curvecast-unity-{Programs.Version}");

    public static Task TheGuidesExampleGivesTheServersBits(Server server) =>
        RunExample(server, "live");

    public static Task TheGuidesExampleRunsOnTheUnitySources(Server server) =>
        RunExample(server, "unity");

    public static async Task TheGuidesExampleRunsFromAPack(Server server)
    {
        await server.Export();
        await RunExample(server, "pack");
    }

    public static void TheNuGetPackageHasBothLibrariesAndNoDependency()
    {
        using ZipArchive package = ZipFile.OpenRead(
            Path.Join(Programs.Root, $"build/dist/Curvecast.{Programs.Version}.nupkg"));
        string[] wanted = [
            "lib/netstandard2.1/Curvecast.Managed.dll",
            "lib/netstandard2.1/Curvecast.Managed.xml",
            "runtimes/linux-x64/native/libcurvecast.so",
            "runtimes/win-x64/native/curvecast.dll",
            "LICENSE",
            "third-party/linux/protobuf.txt",
            "third-party/windows/mingw-w64.txt"];
        Same(wanted.Where(name => package.GetEntry(name) == null), []);
        using var manifest = new StreamReader(package.GetEntry("Curvecast.nuspec")!.Open());
        True(!manifest.ReadToEnd().Contains("<dependency ", StringComparison.Ordinal));
    }

    public static void AWindowsBuildHasNoNamesThatDifferOnlyInCase()
    {
        string[] files = [.. Directory.GetFiles(Path.Join(Programs.Built("windows"), "win-x64"))
            .Select(file => Path.GetFileName(file).ToLowerInvariant())];
        True(files.Contains("curvecast.dll") && files.Contains("curvecast.managed.dll"));
        Same(files.Distinct(), files);
    }

    public static void TheAssemblyUsesNoReflection()
    {
        using var file = new PEReader(File.OpenRead(typeof(Replica).Assembly.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string[] types = [.. metadata.TypeReferences.Select(metadata.GetTypeReference).Select(
            type => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}")];
        True(types.Contains("System.Net.WebSockets.ClientWebSocket"));
        string[] banned = [
            "System.Reflection",
            "System.Activator",
            "System.Linq.Expressions",
            "System.Runtime.InteropServices.Marshal"];
        Same(types.Where(type => !type.EndsWith("Attribute", StringComparison.Ordinal) &&
            banned.Any(start => type.StartsWith(start, StringComparison.Ordinal))), []);
        Same(metadata.AssemblyReferences.Select(
            one => metadata.GetString(metadata.GetAssemblyReference(one).Name)), ["netstandard"]);
    }

    public static void EverythingInTheUnityPackageHasAStableGuid()
    {
        string[] all = [.. Directory.GetFileSystemEntries(s_unity, "*", SearchOption.AllDirectories)
            .Where(path => !Path.GetRelativePath(s_unity, path).Contains('~'))];
        string[] metas = [.. all.Where(path => Path.GetExtension(path) == ".meta").Order()];
        Same(all.Except(metas).Select(path => path + ".meta").Order(), metas);
        Equal(metas.Select(meta => File.ReadAllLines(meta)[1]).Distinct().Count(), metas.Length);
        // Projects refer to the assembly by this, so it must never change.
        Mentions(Unity("Runtime/Curvecast.Managed.asmdef.meta"),
            "guid: e0ea3ae33e0c18e128e86a8cdc8bedda");
        Equal((string?)JsonNode.Parse(Unity("package.json"))!["version"], Programs.Version);
        True((bool)JsonNode.Parse(Unity("Runtime/Curvecast.Managed.asmdef"))!["allowUnsafeCode"]!);
    }

    public static void EachUnityPluginIsForItsOwnPlatform()
    {
        foreach ((string file, string system, string player) in new[] {
            ("libcurvecast.so", "Linux", "Linux64"), ("curvecast.dll", "Windows", "Win64") })
        {
            string meta = Unity($"Plugins/{system}/x86_64/{file}.meta");
            Mentions(meta, $"OS: {system}\n");
            Same(meta.Split("- first:\n").Where(entry => entry.Contains("enabled: 1"))
                .Select(entry => entry.Split('\n')[0].Trim()),
                ["Editor: Editor", $"Standalone: {player}"]);
        }
    }

    public static async Task AMissingOrDifferentLibraryIsExplained()
    {
        string folder = Programs.NewFolder();
        foreach (string file in Directory.GetFiles(Programs.Built("pack")))
            File.Copy(file, Path.Join(folder, Path.GetFileName(file)));
        File.Delete(Path.Join(folder, "pack.deps.json"));
        await File.WriteAllTextAsync(Path.Join(folder, "game.pack"), "");
        async Task<string> Complaint() => (await ThrowsAsync<CheckFailedException>(
            () => Programs.RunDotnet("pack.dll", [], folder))).Message;

        Mentions(await Complaint(), "Cannot load libcurvecast.so or curvecast.dll");
        await Programs.Run("cc", ["-shared", "-fPIC", "-xc", "-", "-o", "libcurvecast.so"], folder,
            "unsigned curvecast_abi_version(void) { return 999; }");
        Mentions(await Complaint(), "has ABI version 999");
    }

    private static string Unity(string path) => File.ReadAllText(Path.Join(s_unity, path));

    private static async Task RunExample(Server server, string project)
    {
        string line = await Programs.RunDotnet(
            Path.Join(Programs.Built(project), project + ".dll"), [server.Url], server.Folder);
        double timeMs = double.Parse(line.Split(' ')[1], null);
        double[] want = (await server.At("coaster/front_car", timeMs))["value"];
        Equal(line, $"At {timeMs} ms the car is at ({string.Join(", ", want)}, 0)\n");
    }
}
