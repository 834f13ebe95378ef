using System.Runtime.CompilerServices;

namespace Curvecast.Tests;

/// <summary>Disposing, dropping and sharing.</summary>
internal static class LifetimeTests
{
    public static async Task UseAfterDisposeNamesTheObject(Server server)
    {
        Replica replica = await server.Connect();
        View view = replica.At(replica.NowMs);
        void Ends(IDisposable thing, string name, Action use)
        {
            thing.Dispose();
            thing.Dispose();
            Equal(Throws<ObjectDisposedException>(use).ObjectName, name);
        }

        var handle = new Handle("level/cart");
        Ends(handle, "Handle", () => view.Move(handle));
        var set = new MoverSet<float>("", 2);
        Ends(set, "MoverSet", () => set.Sample(view));
        Relay relay = replica.OpenRelay();
        Ends(relay, "Relay", () => relay.TryTakeMessage(out _));
        var client = new Client(server.Url);
        Ends(client, "Client", () => client.ListAsync(new()).GetAwaiter().GetResult());

        // The next view takes over its memory, which must neither revive it nor be ended by it.
        view.Dispose();
        using View next = replica.At(replica.NowMs);
        Ends(view, "View", () => view.Move("level/cart"));
        Throws<ObjectDisposedException>(() => replica.At(replica.NowMs, pinned: view));
        Ends(replica, "Replica", () => replica.At(0));
        True(next.Has("level/cart"));
    }

    public static async Task ADisposedOrDroppedReplicaLeavesNoSocketOrThread(Server server)
    {
        using var proxy = new SyncProxy(server);
        Replica kept = await Replica.ConnectAsync(new() { Url = proxy.Url }, Patience);
        await Eventually(() => CountThreads() >= 3);
        kept.Dispose();
        await Eventually(() => proxy.Sockets == 0);
        GC.KeepAlive(kept);

        await Task.Run(() => ConnectAndDrop(proxy.Url));
        await Eventually(() =>
        {
            GC.Collect();
            return proxy.Sockets == 0 && CountThreads() == 0;
        });
    }

    // The runtime has 2^20 handles.
    public static async Task ViewsThatAreDroppedDoNotUseUpTheHandles(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        for (int i = 0; i < 1_100_000; ++i) replica.At(startMs);
        Equal(replica.At(startMs + 100).Value("level/door").X, 1);
    }

    public static async Task ManyThreadsReadOneViewByName(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        double[] want = (await server.Now("coaster/rear_car", view.ServerMs))["value"];
        await Task.WhenAll(Enumerable.Range(0, 4).Select(_ => OnThread(() =>
        {
            for (int i = 0; i < 2000; ++i)
            {
                using View own = replica.At(replica.NowMs);
                True(own.Has("coaster/rear_car"));
                SameBits(view.Move("coaster/rear_car").Position, want);
            }
        })));
    }

    public static async Task AReplicaMayBeDisposedOfWhileInUse(Server server)
    {
        for (int round = 0; round < 20; ++round)
        {
            Replica replica = Replica.Start(new() { Url = server.Url });
            Task reading = OnThread(() =>
            {
                while (true) _ = replica.State;
            });
            if (round % 4 == 0) await replica.WaitUntilReadyAsync(Patience);
            replica.Dispose();
            await ThrowsAsync<ObjectDisposedException>(() => reading);
        }
    }

    private static Task OnThread(Action work) =>
        Task.Factory.StartNew(work, TaskCreationOptions.LongRunning);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ConnectAndDrop(string url) =>
        Replica.ConnectAsync(new() { Url = url }, Patience).GetAwaiter().GetResult();

    private static int CountThreads() => Directory.GetDirectories("/proc/self/task").Count(task =>
    {
        try
        {
            return File.ReadAllText($"{task}/comm")
                .StartsWith("Curvecast", StringComparison.Ordinal);
        }
        catch (IOException)
        {
            return false;
        }
    });
}
