using Curvecast.V1;

namespace Curvecast.Tests;

/// <summary>A pack of a file in tests/runtime, published through the package.</summary>
internal sealed class Yard(Replica replica) : IDisposable
{
    private readonly double _zeroMs = replica.NowMs;

    public static async Task<Yard> Open(Server server, string name = "yard.json")
    {
        string file = await File.ReadAllTextAsync(Path.Join(Programs.Root, "tests/runtime", name));
        using var client = new Client(new ServerOptions { Url = server.Url });
        await client.PublishAsync(PublishRequest.FromJson(
            file.Replace("\"assets\"", "\"lead_ms\": 0, \"puts\"", StringComparison.Ordinal)));
        return new Yard((await Level.OpenPack(server)).Replica);
    }

    public View At(double seconds) => replica.At(_zeroMs + 1000 * seconds);

    public void Dispose() => replica.Dispose();
}
