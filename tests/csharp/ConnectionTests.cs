namespace Curvecast.Tests;

/// <summary>What a live replica does when its server misbehaves.</summary>
internal static class ConnectionTests
{
    public static async Task TheGameCarriesOnWhileTheServerIsKilled(Server server)
    {
        using Replica replica = await server.Connect();
        using var client = new Client(server.Url);
        double laterMs = replica.NowMs + 500_000;
        Answer want = await server.Now("coaster/front_car", laterMs);
        server.Kill();
        await Eventually(() => !replica.State.Connected);
        IsFailure(replica.ConnectionError, StatusCode.Unavailable, new Uri(server.Url).Authority);
        await FailsAsync(StatusCode.Unavailable, server.Url, () => client.GetStatusAsync(new()));
        double killedMs = replica.NowMs;
        await Eventually(() => replica.NowMs > killedMs);
        SameBits(replica.At(laterMs).Move("coaster/front_car").Position, want["value"]);

        await server.Restart();
        await Level.Shows(replica, (await server.Put(Level.Constant("back", 5))).Revision);
        Equal(Level.ValueNow(replica, "back"), 5);
        await Eventually(() => replica.State.Connected && replica.ConnectionError == null);
    }

    public static async Task AReplicaShowsItsOverlay(Server server)
    {
        await server.Put(Level.Constant("lift", 1));
        var (revision, _) = await server.Put(
            """{"name": "ann/lift", "overlay": "ann", "track": {"keys": [{"value": [2]}]}}""");
        using Replica anns =
            await Replica.ConnectAsync(new() { Url = server.Url, Overlay = "ann" }, Patience);
        using Replica shared = await server.Connect();
        await Level.Shows(anns, revision);
        await Level.Shows(shared, revision);
        Equal(Level.ValueNow(anns, "lift"), 2);
        Equal(Level.ValueNow(shared, "lift"), 1);
    }

    public static async Task AReplicaMayStartBeforeItsServer(Server server)
    {
        server.Kill();
        await FailsAsync(StatusCode.Unavailable, new Uri(server.Url).Authority,
            () => Replica.ConnectAsync(new() { Url = server.Url }, TimeSpan.FromMilliseconds(50)));
        using Replica replica = Replica.Start(new() { Url = server.Url });
        Fails(StatusCode.Unavailable, "has not heard the time", () => _ = replica.NowMs);
        await ThrowsAsync<OperationCanceledException>(
            () => replica.WaitUntilReadyAsync(Patience, new CancellationToken(canceled: true)));
        await server.Restart();
        await replica.WaitUntilReadyAsync(Timeout.InfiniteTimeSpan);
        True(replica.At(replica.NowMs).Has("level/cart"));
    }

    public static async Task AWrongTokenIsRefusedAndTheGameCarriesOn(Server server)
    {
        const string Right = "right-0123456789abcdef", Wrong = "wrong-0123456789abcdef";
        using Replica running = await server.Connect();
        string tokens = Path.Join(server.Folder, "tokens");
        await File.WriteAllTextAsync(tokens, $"read-only {Right}\n");
        await server.Restart("--tokens", tokens);

        var options = new ReplicaOptions { Url = server.Url, Token = Wrong };
        await FailsAsync(StatusCode.Unauthenticated, "token",
            () => Replica.ConnectAsync(options, Timeout.InfiniteTimeSpan));
        using var stranger = new Client(options);
        await FailsAsync(StatusCode.Unauthenticated, "token", () => stranger.ListAsync(new()));
        await Eventually(() => running.State.Refused);
        Equal(running.ConnectionError?.Code, StatusCode.Unauthenticated);
        True(running.At(running.NowMs).Has("level/cart"));

        options.Token = Right + "\n";
        using Replica admitted = await Replica.ConnectAsync(options, Patience);
        using var reader = new Client(options);
        Equal((await reader.ListAsync(new() { Prefix = "level" })).Assets.Count, 4);
        await FailsAsync(StatusCode.PermissionDenied, "read-only",
            () => reader.PublishAsync(new() { Deletes = { "level/flag" } }));
    }

    public static async Task ATokenDoesNotFollowARedirect(Server server)
    {
        const string Token = "right-0123456789abcdef";
        string tokens = Path.Join(server.Folder, "tokens");
        await File.WriteAllTextAsync(tokens, $"read-only {Token}\n");
        await server.Restart("--tokens", tokens);
        byte[] moved = System.Text.Encoding.ASCII.GetBytes("HTTP/1.1 307 Temporary Redirect\r\n" +
            $"Location: {server.Url}/v1/sync\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        using var detour = new Listener(
            (_, stream, stopping) => stream.WriteAsync(moved, stopping).AsTask());
        await FailsAsync(StatusCode.Unauthenticated, "token",
            () => Replica.ConnectAsync(new() { Url = detour.Url, Token = Token }, Patience));
    }

    public static async Task AnotherEvaluatorIsReportedAndTheGameCarriesOn(Server server)
    {
        const byte EvaluatorVersionTag = 0x40;
        using var proxy = new SyncProxy(server, message => Task.FromResult(
            SyncResponse.FromBytes(message).Watch?.SettledMs == null
                ? message : SyncProxy.WithWatchFields(message, EvaluatorVersionTag, 99)));
        using Replica replica = await Replica.ConnectAsync(new() { Url = proxy.Url }, Patience);
        await Eventually(() => replica.State.OtherEvaluator);
        await Eventually(() => replica.TryTakeUpdate(out ReplicaUpdate? update) &&
            update.Problems.Any(problem => problem.Contains("99")));
        Equal(replica.At(replica.NowMs).ValueAt("level/door", 500).X, 5);
        Equal(NativeRuntime.EvaluatorVersion,
            (uint)(await server.Call("GetStatus", "{}"))["evaluator_version"]!);
    }

    public static async Task AReplicaMovesToAnotherNode(Server server)
    {
        using SyncProxy first = new(server), second = new(server);
        using Replica replica = await Replica.ConnectAsync(
            new() { Url = $"{first.Url}, {second.Url}", Name = "arena 7" }, Patience);
        Mentions((await server.Call("GetStatus", "{}")).ToJsonString(), "arena 7");
        first.Die();
        await Eventually(() => first.Sockets == 0 && second.Sockets == 2);
        await Level.Shows(replica, (await server.Put(Level.Constant("moved", 6))).Revision);
        Equal(Level.ValueNow(replica, "moved"), 6);
    }

    // If probes queued behind the compile, the time could never come first. Where they do not, a
    // busy machine may still let the compile win a round.
    public static async Task AProbeDoesNotWaitBehindACompile(Server server)
    {
        var spline = new Spline();
        for (int i = 0; i < 40_000; ++i)
            spline.Points.Add(new() { Position = { i, i * i % 17, i * 7 % 13 } });
        var mover = new Mover { Spline = "zigzag", Speed = 1 };
        (ulong revision, _) = await server.Put(new Asset { Name = "zigzag", Spline = spline } +
            "," + new Asset { Name = "zigzagger", Mover = mover });
        for (int round = 1; !await HearsTheTimeWhileCompiling(server, revision); ++round)
            True(round < 10);
    }

    public static void BadOptionsAreRefusedAtOnce(Server server)
    {
        string host = new Uri(server.Url).Authority;
        foreach ((string url, string? token, string field) in new[] {
            ($"ftp://{host}", null, "url"), ($"http://me:secret@{host}", null, "url"),
            (server.Url, "two\nlines-0123456789abcdef", "token") })
        {
            var options = new ReplicaOptions { Url = url, Token = token };
            Fails(StatusCode.InvalidArgument, field, () => Replica.Start(options));
            Fails(StatusCode.InvalidArgument, field, () => new Client(options).Dispose());
        }
        Fails(StatusCode.InvalidArgument, "prefixes[1]",
            () => Replica.Start(new() { Url = server.Url, Prefixes = { "level", "a//b" } }));
    }

    // The revision's last piece is made to say that the replica has caught up, which shows as soon
    // as that piece is handed in. Only then are probes answered.
    private static async Task<bool> HearsTheTimeWhileCompiling(Server server, ulong revision)
    {
        const byte SettledMsTag = 0x31;
        var compiling = new TaskCompletionSource();
        bool hasBegun = false;
        using var proxy = new SyncProxy(server, async message =>
        {
            SyncResponse response = SyncResponse.FromBytes(message);
            if (response.Probe != null) await compiling.Task;
            else hasBegun |= response.Watch?.Commit?.Revision == revision;
            return hasBegun && response.Watch is { Commit: not null, More: false }
                ? SyncProxy.WithWatchFields(message, [SettledMsTag, .. new byte[8]]) : message;
        });
        using Replica replica = Replica.Start(new() { Url = proxy.Url });
        await Eventually(() => replica.ConnectionError == null);
        compiling.SetResult();
        await Eventually(() => HasTime(replica));
        bool wasCompiling = replica.State.Revision < revision;
        await Eventually(() => replica.State.Revision == revision);
        True(replica.At(replica.NowMs).Has("zigzag"));
        return wasCompiling;
    }

    private static bool HasTime(Replica replica)
    {
        try
        {
            return replica.NowMs > 0;
        }
        catch (CurvecastException e) when (e.Code == StatusCode.Unavailable)
        {
            return false;
        }
    }
}
