namespace Curvecast.Tests;

/// <summary>The assets of the tests. Those in level/ have answers in closed form.</summary>
internal static class Level
{
    public const string Assets = """
        {"assets": [
          {"name": "level/lane", "spline": {"kind": "LINEAR",
            "points": [{"position": [0, 0]}, {"position": [300, 400]}]}},
          {"name": "level/cart", "mover": {"spline": "level/lane", "speed": 50, "exit_speed": 5}},
          {"name": "level/door", "track": {"wrap": "LOOP",
            "markers": [{"name": "é open", "time_ms": 0}, {"name": "half", "time_ms": 500}],
            "keys": [{"time_ms": 0, "value": [0]}, {"time_ms": 1000, "value": [10]}]}},
          {"name": "level/flag", "frame_track":
            {"strip": {"first": 12, "count": 4, "frame_ms": 100}}},
          {"name": "match/7", "clock": {}}
        ]}
        """;

    public static string[] Files =>
        [Assets, Example("coaster.json"), Example("platformer.json")];

    /// <summary>A track that shows one number for ever.</summary>
    public static string Constant(string name, double value) =>
        $$$"""{"name": "{{{name}}}", "track": {"keys": [{"value": [{{{value}}}]}]}}""";

    /// <summary>
    /// A pack whose time stands still, and the server time when its clocks read 0.
    /// </summary>
    public static async Task<(Replica Replica, double StartMs)> OpenPack(Server server)
    {
        Replica replica = Replica.OpenPack(await server.Export(), () => 0);
        return (replica, replica.NowMs);
    }

    /// <summary>Waits until a view of the present shows the revision.</summary>
    public static Task Shows(Replica replica, ulong revision) => Eventually(() =>
    {
        using View view = replica.At(replica.NowMs);
        return view.Revision >= revision;
    });

    public static double ValueNow(Replica replica, string name)
    {
        using View view = replica.At(replica.NowMs);
        return view.Value(name).X;
    }

    private static string Example(string name) =>
        File.ReadAllText(Path.Join(Programs.Root, "examples", name));
}
