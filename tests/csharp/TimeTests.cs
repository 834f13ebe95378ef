namespace Curvecast.Tests;

/// <summary>Edits, past instants and clocks.</summary>
internal static class TimeTests
{
    public static async Task AnEditArrivesAndOlderViewsStayAsTheyWere(Server server)
    {
        await server.Put(Level.Constant("level/height", 1));
        using Replica replica = await Replica.ConnectAsync(
            new() { Url = server.Url, Prefixes = { "level", "match/7" }, HistoryMs = 600_000 },
            Patience);
        True(replica.TryTakeUpdate(out ReplicaUpdate? update) && update.Fresh);
        await Eventually(() => replica.State.Connected);
        (ulong revision, double effectMs) = await server.Publish($$"""
            "puts": [{{Level.Constant("level/height", 2)}}, {{Level.Constant("level/new", 3)}}],
            "deletes": ["level/flag"], "author": "Zoë", "note": "<b>\"higher\"</b>"
            """);
        await Eventually(() => replica.TryTakeUpdate(out update) && update.Revision == revision);
        Equal((update!.EffectMs, update.Author, update.Note),
            (effectMs, "Zoë", "<b>\"higher\"</b>"));
        Equal((update.Fresh, update.Missed, update.Problems.Count), (false, 0, 0));
        Same(update.Changes, [
            ("level/flag", AssetChangeKind.Deleted),
            ("level/height", AssetChangeKind.Changed),
            ("level/new", AssetChangeKind.Added)]);
        Equal((replica.State.Revision, replica.State.LateRevisions > 0), (revision, update.Late));

        using View before = replica.At(effectMs - 0.5), after = replica.At(effectMs);
        using View pinned = replica.At(effectMs + 50, pinned: before);
        Same([before.Value("level/height").X, after.Value("level/height").X], [1, 2]);
        Equal((pinned.Value("level/height").X, pinned.Has("level/flag")), (1.0, true));
        Near(pinned.TimeMs, after.TimeMs + 50, 1e-3);
        True(!after.Has("coaster/rails"));
        await Eventually(() => replica.At(effectMs).Settled);
        True(!replica.At(effectMs + 1e9).Settled);
    }

    public static async Task AMatchPlaysByItsOwnClock(Server server)
    {
        ulong revision = (await server.Publish("""
            "clock_operations": [{"name": "match/7", "paused": true, "seek_ms": 750}]
            """)).Revision;
        using Replica replica = await server.Connect();
        await Level.Shows(replica, revision);
        using View view = replica.At(replica.NowMs, clock: "match/7");
        Equal((view.TimeMs, view.Value("level/door").X), (750.0, 7.5));
        SameBits(view.Move("coaster/rear_car").Position,
            (await server.Now("coaster/rear_car", view.ServerMs, "match/7"))["value"]);
    }

    public static async Task TheClockIsWithinItsErrorOfTheServers(Server server)
    {
        using Replica replica = await server.Connect();
        ServerTime before = replica.Time;
        double serverMs = (double)(await server.Call("Probe", "{}"))["receive_ms"]!;
        ServerTime after = replica.Time;
        True(before.ErrorMs > 0 && before.ServerMs - before.ErrorMs <= serverMs);
        True(serverMs <= after.ServerMs + after.ErrorMs);
    }

    public static async Task APacksClocksAreSetLocally(Server server)
    {
        double localMs = 5000;
        using Replica replica = Replica.OpenPack(await server.Export(), () => localMs);
        double After(double ms, string? clock = null)
        {
            localMs += ms;
            return replica.At(replica.NowMs, clock).TimeMs;
        }

        True(replica.State is { Ready: true, Connected: false });
        True(replica.ConnectionError == null);
        Equal(After(100), 100);
        replica.SetClock(paused: true);
        Equal(After(100), 100);
        replica.SetClock(paused: false, seekMs: 1000, rate: 2);
        Equal(After(100), 1200);
        replica.SetClock("match/9", seekMs: 40, serverMs: replica.NowMs + 10);
        Equal(After(100, "match/9"), 130);
        Fails(StatusCode.InvalidArgument, "rate", () => replica.SetClock(rate: -1));
    }
}
