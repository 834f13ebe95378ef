using System.Numerics;

namespace Curvecast.Tests;

/// <summary>A tick allocates nothing on the managed heap.</summary>
internal static class AllocationTests
{
    public static async Task ALiveTickAllocatesNothingOnTheGamesThread(Server server)
    {
        await server.Put("""
            {"name": "level/dolly", "dolly": {"mover": "coaster/front_car"}},
            {"name": "level/ice", "spline": {"points": [
              {"position": [0], "channels": {"grip": 1}}, {"position": [1]}]}},
            {"name": "level/scene", "sequence": {"clips": [{"asset": "./dolly"}]}}
            """);
        using Replica replica = await server.Connect();
        using var game = new Game(replica);
        Equal(BytesOf(game.Tick), 0);
        True(game.Events > 1000);

        // Nor does the first tick after an edit, apart from its update.
        // An await could go on in another thread, which would not have met the names.
        ulong revision = server.Put(Level.Constant("level/door", 4)).Result.Revision;
        Level.Shows(replica, revision).Wait();
        while (replica.TryTakeUpdate(out _)) { }
        Equal(BytesOf(game.Tick, firstTicks: 0), 0);
    }

    public static async Task AnIdleLinkAndRelayAllocateNothing(Server server)
    {
        using Replica source = Replica.OpenPack(await server.Export());
        using Replica player = Replica.OpenLink(new() { Url = server.Url }, spread: true);
        using Relay relay = source.OpenRelay();
        Equal(BytesOf(() =>
        {
            while (player.Link.Step().Action != LinkAction.Wait) { }
            True(!player.Link.Work() && !relay.TryTakeMessage(out _));
        }), 0);
    }

    public static async Task TheCountSeesAViewThatIsNotDisposedOf(Server server)
    {
        using Replica replica = await server.Connect();
        True(BytesOf(() => replica.At(replica.NowMs)) > 0);
    }

    // The first ticks meet each name. The count starts before the JIT has optimised anything, so
    // it does not rest on escape analysis, which Mono and IL2CPP lack.
    private static long BytesOf(Action tick, int firstTicks = 3)
    {
        for (int i = 0; i < firstTicks; ++i) tick();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 2000; ++i) tick();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    private sealed class Game : IDisposable
    {
        private readonly Replica _replica;
        private readonly View _start;
        private readonly Handle[] _handles;
        private readonly MoverSet<float> _cars = new("coaster", 3, MoverColumns.Orientation);
        private readonly SequencePose<float> _pose = new(world: true, matrices: true);
        private readonly EventFeed _markers = new("level");
        private readonly double[] _at = [1, 2], _doubles = new double[4];
        private readonly Vector3[] _vectors = new Vector3[2];
        private readonly FiredTrigger[] _fired = new FiredTrigger[4];
        private readonly StatusCode[] _outcomes = new StatusCode[2];
        private FollowCamera _camera;

        public Game(Replica replica)
        {
            (_replica, _start) = (replica, replica.At(replica.NowMs));
            _handles = [new("platformer/hero"), _start.StartInstance("level/cart")];
        }

        public int Events { get; private set; }

        public void Tick()
        {
            True(_replica.State.Ready);
            _replica.TryTakeUpdate(out _);
            using View view = _replica.At(_replica.Time.ServerMs + 1000);
            using View match = _replica.At(_replica.NowMs, "match/7", _start);
            _ = (view.Revision, view.Settled, match.TimeMs, match.Value("level/door"));
            MoverState car = view.Move("coaster/front_car");
            _ = (UnityAxes.Rotation(car.Orientation).ToQuaternion(), car.Up.ToVector3());
            _ = (view.Frame("level/flag"), view.ValueAt("level/lane", 5), view.Move(_handles[1]));
            _ = (view.Has("level/nothing"), view.Describe("level/lane").Kind);
            view.Nearest("coaster/rails", Vector3.One, (10, 5));
            view.SampleAt("coaster/rails", _at, _vectors);
            UnityAxes.Convert(_vectors);
            view.SampleTargets(_handles, new Columns<double>(2) { Position = _doubles }, _outcomes);
            _cars.Sample(view);
            _pose.Sample(view, "level/scene");
            _ = _pose.Value("", "fov")[0];
            Events += _markers.Since(view, view.ServerMs - 1000).Length;
            Events += _markers.Next(view).Length;
            var hero = new CameraSubject(view.TimeMs, view.Value(_handles[0]).ToVector2());
            view.StepCamera("platformer/camera", hero, ref _camera, _fired);
            view.StepCamera("platformer/camera", [hero, hero], ref _camera);
            _ = (view.Shot("level/dolly", Vector3.One), view.ChannelAt("level/ice", "grip", 0));
        }

        public void Dispose() => _cars.Dispose();
    }
}
