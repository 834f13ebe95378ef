namespace Curvecast.Tests;

/// <summary>A player whose link goes through a game server, over the game's own netcode.</summary>
internal static class RelayTests
{
    public static async Task APlayerGetsTheServersBitsAndEdits(Server server)
    {
        using Replica host = await server.Connect();
        using var netcode = new Netcode(host, server, spread: false);
        await netcode.RunUntil(() => netcode.Player.State.Ready);
        using View view = netcode.Player.At(netcode.Player.NowMs);
        SameBits(view.Move("coaster/front_car").Position,
            (await server.Now("coaster/front_car", view.ServerMs))["value"]);
        string url = $"ws://{new Uri(server.Url).Authority}/v1/sync";
        Same(netcode.Opened.Take(2), [(url, false), (url, true)]);

        // The link starts again after a damaged message, and misses nothing.
        netcode.DamagesNext = true;
        (ulong revision, double effectMs) = await server.Put(Level.Constant("relayed", 3));
        await netcode.RunUntil(() => netcode.Player.State.Revision == revision);
        Equal(netcode.Player.At(effectMs).Value("relayed").X, 3);
        True(netcode.Refused == 1 && netcode.Opened.Count >= 4);
    }

    public static async Task ASpreadLinkCompilesOnlyWhenItIsTold(Server server)
    {
        using Replica host = Replica.OpenPack(await server.Export());
        using var netcode = new Netcode(host, server, spread: true);
        await netcode.RunUntil(() => netcode.WatchMessages > 0);
        Equal(netcode.Player.State.Revision, 0ul);
        await netcode.RunUntil(() => !netcode.Player.Link.Work() && netcode.Player.State.Ready);
        Equal(netcode.Player.At(netcode.Player.NowMs).ValueAt("level/door", 100).X, 1);
    }

    public static void ALinkRunsByTheClockThatItIsGiven(Server server)
    {
        using Replica player = Replica.OpenLink(
            new() { Url = server.Url + "/" + new string('p', 600) }, localMs: () => 1000);
        LinkStep open = player.Link.Step();
        Mentions(open.Url, new string('p', 600) + "/v1/sync");
        player.Link.Closed(open.Socket, "the cable is out");
        IsFailure(player.ConnectionError, StatusCode.Unavailable, "the cable is out");
        LinkStep wait = player.Link.Step();
        True(wait is { Action: LinkAction.Wait, WakeMs: > 1000 and <= 1050 });
    }

    public static async Task ARelayRefusesWhatIsNoMessage(Server server)
    {
        using Replica host = Replica.OpenPack(await server.Export());
        using Relay relay = host.OpenRelay();
        Fails(StatusCode.InvalidArgument, "no message", () => relay.Received([0xff, 0xff]));
        host.Dispose();
        Fails(StatusCode.Unavailable, "replica", () => relay.TryTakeMessage(out _));
    }

    private sealed class Netcode(Replica host, Server server, bool spread) : IDisposable
    {
        private readonly Dictionary<uint, (Relay Relay, bool ForProbes)> _sockets = [];

        public Replica Player { get; } = Replica.OpenLink(new() { Url = server.Url }, spread);
        public List<(string Url, bool ForProbes)> Opened { get; } = [];
        public bool DamagesNext { get; set; }
        public int Refused { get; private set; }
        public int WatchMessages { get; private set; }

        public Task RunUntil(Func<bool> done) => Eventually(() =>
        {
            TakeSteps();
            Deliver();
            return done();
        });

        public void Dispose() => Player.Dispose();

        private void TakeSteps()
        {
            for (LinkStep step; (step = Player.Link.Step()).Action != LinkAction.Wait;)
            {
                if (step.Action == LinkAction.Send)
                    _sockets[step.Socket].Relay.Received(step.Message);
                if (step.Action == LinkAction.Close && _sockets.Remove(step.Socket, out var closed))
                    closed.Relay.Dispose();
                if (step.Action != LinkAction.Open) continue;
                _sockets[step.Socket] = (host.OpenRelay(), step.ForProbes);
                Opened.Add((step.Url, step.ForProbes));
                Player.Link.Opened(step.Socket);
            }
        }

        private void Deliver()
        {
            foreach ((uint socket, (Relay relay, bool forProbes)) in _sockets)
            {
                while (relay.TryTakeMessage(out ReadOnlySpan<byte> message))
                {
                    if (!forProbes) ++WatchMessages;
                    if (!forProbes && DamagesNext)
                    {
                        message = message[1..];
                        DamagesNext = false;
                    }
                    if (!Player.Link.Received(socket, message)) ++Refused;
                }
            }
        }
    }
}
