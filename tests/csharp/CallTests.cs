using System.Text.Json.Nodes;

namespace Curvecast.Tests;

/// <summary>Calls of the server, and queries on a view.</summary>
internal static class CallTests
{
    public static async Task APublishKeepsEveryBitAndChecksForConflicts(Server server)
    {
        var random = new Random(2);
        double Any(int _) => Math.ScaleB(random.NextDouble() - 0.5, random.Next(-300, 40));
        double[] values = [-0.0, 5e-324, 0.1, .. Enumerable.Range(0, 500).Select(Any)];
        var track = new Track();
        track.Keys.AddRange(values.Select((value, i) => new Key { TimeMs = i, Value = { value } }));
        var request = new PublishRequest
        {
            Puts = { new() { Name = "bits", Track = track, Labels = { ["é"] = "\"😀\"\n" } } },
            ExpectedRevisions = { ["bits"] = 0 },
        };
        using var client = new Client(server.Url);
        Equal((await client.PublishAsync(request)).Changes.Single().Kind, ChangeKind.Added);

        JsonNode stored =
            (await server.Call("Get", """{"names": ["bits"]}"""))["assets"]![0]!["spec"]!;
        Same(stored["track"]!["keys"]!.AsArray().Select(key => (double)key!["value"]![0]!), values);
        Equal((string?)stored["labels"]!["é"], "\"😀\"\n");
        Asset read = (await client.GetAsync(new() { Names = { "bits" } })).Assets[0].Spec!;
        Same(read.Track!.Keys.Select(key => key.Value[0]), values);

        await FailsAsync(StatusCode.Aborted, "bits", () => client.PublishAsync(request));
        await FailsAsync(StatusCode.InvalidArgument, "lead_ms",
            () => client.PublishAsync(new() { LeadMs = double.NaN }));
    }

    public static async Task AViewAndTheServerBakeTheSamePieces(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        using var client = new Client(server.Url);
        var request = new BakeRequest
        {
            Jobs =
            {
                new() { Target = "coaster/rails", Count = 2000, AllColumns = true },
                new() { Target = "level/door", Count = 5, Floats = true },
            },
        };
        var remote = new List<BakeResponse>();
        await foreach (BakeResponse piece in client.BakeAsync(request)) remote.Add(piece);
        IReadOnlyList<BakeResponse> local = view.Bake(request);
        Same(local.Select(piece => piece.Samples?.ToJson()),
            [.. remote.Select(piece => piece.Samples?.ToJson())]);
        Same(local[^1].FloatSamples!.Value.Take(4), [0, 2.5f, 5, 7.5f]);
        Same(remote[^1].FloatSamples!.Value.Take(4), [0, 2.5f, 5, 7.5f]);

        // This reply has a field named "error".
        var simplify = new SimplifyRequest { Target = "coaster/rails", Tolerance = 1 };
        Equal(view.Simplify(simplify).Error, (await client.SimplifyAsync(simplify)).Error);
    }

    public static async Task AViewAnswersQueriesAtItsOwnInstant(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        using View view = replica.At(startMs + 300);
        Near(view.Measure(new() { Target = "level/lane" }).Length ?? 0, 500);
        Same(view.Sample(new() { Queries = { new() { Target = "level/door", Now = true } } })
            .Results[0].Samples!.Value, [3]);
        Same(view.List(new() { Prefix = "match" }).Assets.Select(asset => asset.Kind), ["clock"]);
        Equal(view.Measure(new() { Target = Asset.FromJson(Level.Constant("x", 1)) }).KeyCount, 1u);
        Fails(StatusCode.NotFound, "nothing", () => view.Measure(new() { Target = "nothing" }));
    }

    public static async Task AWatchStreamsUntilItIsCancelledOrLost(Server server)
    {
        using var client = new Client(server.Url);
        using var stop = new CancellationTokenSource();
        var request = new WatchRequest { Prefixes = { "live" }, BookmarkMs = 60_000 };
        await using var watch = client.WatchAsync(request, stop.Token).GetAsyncEnumerator();
        True(await watch.MoveNextAsync() && watch.Current.Snapshot);
        ulong revision = (await server.Put(Level.Constant("live", 1))).Revision;
        while (watch.Current.Commit?.Revision != revision) True(await watch.MoveNextAsync());
        Equal(watch.Current.Commit.Puts[0].Spec?.Name, "live");
        Task waiting = Drain(watch);
        await stop.CancelAsync();
        await ThrowsAsync<OperationCanceledException>(() => waiting);

        await FailsAsync(StatusCode.InvalidArgument, "prefixes", () =>
            Drain(client.WatchAsync(new() { Prefixes = { "a//b" } }).GetAsyncEnumerator()));
        await using var doomed = client.WatchAsync(request).GetAsyncEnumerator();
        True(await doomed.MoveNextAsync());
        server.Kill();
        await FailsAsync(StatusCode.Unavailable, "lost the connection", () => Drain(doomed));
    }

    public static async Task ACallMovesOnToANodeThatAnswers(Server server)
    {
        var heard = new List<string>();
        using var busy = Listener.Answering(503, "<html>Try later</html>", heard.Add);
        using var client = new Client($"{busy.Url},{server.Url}");
        var request = new PublishRequest { Deletes = { "level/flag" } };
        ulong revision = (await client.PublishAsync(request)).Stamp!.Revision;
        JsonNode newest = (await server.Call("ListRevisions", "{}"))["commits"]![0]!;
        Mentions(heard.Single(), $"\"request_id\":\"{newest["request_id"]}\"");
        Equal(request.RequestId, "");

        // It stays with that node, and then asks the next to catch up.
        await client.GetStatusAsync(new());
        Equal(heard.Count, 1);
        server.Kill();
        await FailsAsync(StatusCode.Unavailable, "HTTP status 503", () => client.ListAsync(new()));
        Equal(Listener.Header(heard[1], "Curvecast-Seen"), $"{revision}");
    }

    public static async Task ARevisionThatAFailoverHasLostIsReportedOnce(Server server)
    {
        var heard = new List<string>();
        using var behind =
            Listener.Answering(500, """{"error": {"code": 15, "message": "lost"}}""", heard.Add);
        using var client = new Client($"{server.Url},{behind.Url}");
        await client.ListAsync(new());
        server.Kill();
        for (int call = 0; call < 2; ++call)
            await FailsAsync(StatusCode.DataLoss, "lost", () => client.ListAsync(new()));
        Same(heard.Select(head => Listener.Header(head, "Curvecast-Seen") != null), [true, false]);
    }

    public static async Task AnOddOrSilentServerIsExplained()
    {
        using var odd = Listener.Answering(200, "<html>Hello</html>");
        using var puzzled = new Client(odd.Url);
        await FailsAsync(StatusCode.Unknown, "cannot read the reply",
            () => puzzled.ListAsync(new()));
        using var silent = new Listener((_, _, stopping) => Task.Delay(Timeout.Infinite, stopping));
        using var patient = new Client(silent.Url) { Timeout = TimeSpan.FromMilliseconds(50) };
        await FailsAsync(StatusCode.DeadlineExceeded, "no reply", () => patient.ListAsync(new()));
    }

    private static async Task Drain<T>(IAsyncEnumerator<T> stream)
    {
        while (await stream.MoveNextAsync()) { }
    }
}
