using System.Numerics;

namespace Curvecast.Tests;

/// <summary>One sample at a time.</summary>
internal static class SampleTests
{
    public static async Task AMoverHasTheServersBitsInEveryField(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs + 12_345);
        foreach ((string name, int dimensions) in
            new[] { ("coaster/front_car", 3), ("platformer/hero", 2), ("level/cart", 2) })
        {
            MoverState got = view.Move(name);
            Answer want = await server.Now(name, view.ServerMs);
            Equal(got.Dimensions, dimensions);
            SameBits(got.Position, want["value"]);
            SameBits(view.Value(name), want["value"]);
            SameBits(got.Velocity, want["velocity"]);
            SameBits(got.Direction, want["direction"]);
            SameBits(got.Push, want["push"]);
            Same([got.U, got.Distance, got.Lap],
                [.. want["u"], .. want["distance"], .. want["lap"]]);
            if (dimensions == 2) Same([got.Heading], want["heading"]);
            if (dimensions == 3) SameBits(got.Up, want["up"]);
            if (dimensions == 3) SameBits(got.Orientation, want["orientation"]);
        }
        True(view.Move("level/cart").Done);
    }

    public static async Task TracksFramesAndSplinesGiveTheirClosedForms(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        using View view = replica.At(startMs + 250);
        replica.Dispose();
        using var door = new Handle("level/door");
        Equal((view.TimeMs, view.ServerMs), (250.0, startMs + 250));
        Equal(view.Value(door), new Double4(2.5));
        Equal(view.Value("main").X, 250);
        Equal((view.Frame("level/flag").Index, view.Frame("level/flag").Done), (14, false));
        Equal(view.ValueAt(door, 1750).X, 7.5);
        True(Vector2.Distance(view.ValueAt("level/lane", 50).ToVector2(), new(30, 40)) < 1e-4);
        var point = new double[3];
        view.ValueAt("coaster/rails", 33.3, point);
        Same(point, (await server.At("coaster/rails", 33.3))["value"]);
        view.Value(door, point.AsSpan(0, 1));
        Equal(point[0], 2.5);

        Description lane = view.Describe("level/lane");
        Equal((lane.Kind, lane.Dimensions, lane.IsRotation, lane.From), ("spline", 2, false, 0.0));
        Near(lane.To, 500);
        True(view.Has(door) && !view.Has("level/nothing"));
    }

    public static async Task TheNearestPlaceIsAtTheFootOfThePerpendicular(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        NearestPlace place = view.Nearest("level/lane", new Vector2(60 - 8, 80 + 6));
        Near(place.Position.X, 60);
        Near(place.Position.Y, 80);
        Near(place.U, 0.2);
        Near(place.Distance, 100);
        Near(place.Gap, 10);
        Near(place.SideOffset, 10);
        Near(view.Nearest("level/lane", [60, 80], window: (300, 50)).Distance, 250);
        Fails(StatusCode.InvalidArgument, "dimensions",
            () => view.Nearest("level/lane", Vector3.One));
    }

    public static async Task ACameraStepsAsTheServersDoes(Server server)
    {
        const string Rig = "platformer/camera";
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        var reply = await server.Call("StepCamera", """
            {"rig": {"name": "platformer/camera"}, "targets": {"time_ms": [0, 100, 200],
              "position": [150, 300, 170, 240, 260, 280], "size": [10, 20], "grounded": [false]}}
            """);
        CameraSubject Subject(double ms, double x, double y) =>
            new(ms, new(x, y), new(10, 20), true);
        FollowCamera camera = default;
        view.StepCamera(Rig, Subject(0, 150, 300), ref camera);
        view.StepCamera(Rig, Subject(100, 170, 240), ref camera);
        Throws<ArgumentException>(
            () => view.StepCamera(Rig, Subject(200, 260, 280), ref camera, []));
        var fired = new FiredTrigger[4];
        Equal(view.StepCamera(Rig, Subject(200, 260, 280), ref camera, fired), 1);

        var state = new Answer(reply["state"]!);
        Same([camera.Corner.X, camera.Corner.Y], state["corner"]);
        Same([camera.Box.X, camera.Box.Y], state["box"]);
        Same([camera.SmoothCorner.X, camera.SmoothCorner.Y], state["smooth_corner"]);
        Same([camera.LastDirection.X, camera.LastDirection.Y], state["last_direction"]);
        Same([camera.SubjectOnScreen.X, camera.SubjectOnScreen.Y],
            new Answer(reply["frames"]!)["target_on_screen"][^2..]);
        Equal(fired[0].TimeMs, (double)reply["frames"]!["switches"]![0]!["time_ms"]!);
        Equal((fired[0].Trigger, fired[0].Mode), (0, CameraRigMode.YLocked));
        True(camera is { Started: true, Mode: CameraRigMode.YLocked, Subject.Airborne: true });
    }

    public static async Task AnInstanceIsPlacedSavedAndLoaded(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        using View start = replica.At(startMs + 7000), later = replica.At(startMs + 8500);
        using Handle shot = start.StartInstance("level/cart", new()
        {
            DelayMs = 500,
            Rate = 2,
            Scale = 3,
            Rotation = new(Math.PI / 2),
            Translation = new Vector2(1000, 2000),
        });
        // Two seconds of play put it at (60, 80).
        Near(later.Move(shot).Position.X, 1000 - 3 * 80);
        Near(later.Move(shot).Position.Y, 2000 + 3 * 60);

        Instance saved = later.SaveInstance(shot);
        Equal((saved.Target?.Name, saved.StartMs, saved.Rate), ("level/cart", 7500.0, 2.0));
        using Handle loaded = Handle.LoadInstance(Instance.FromBytes(saved.ToBytes()));
        Equal(later.Move(loaded).Position, later.Move(shot).Position);
        Equal(loaded.Name, "level/cart");
    }

    public static async Task EachMarkerFiresOnceHoweverTimeIsCut(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        var feed = new EventFeed("level");
        var fired = new List<MarkerEvent>();
        foreach (double ms in new[] { 0, 0, 499, 500, 200, 1000, 20_000 })
        {
            using View view = replica.At(startMs + ms);
            fired.AddRange(feed.Next(view));
        }
        Same(fired.Select(one => (one.Name, one.Asset, one.TimeMs, one.ServerMs)),
            [.. Enumerable.Range(0, 41).Select(i =>
                (i % 2 == 0 ? "é open" : "half", "level/door", 500.0 * i, startMs + 500 * i))]);
        True(fired.TrueForAll(one => one.Handle == null));

        using View start = replica.At(startMs + 100), end = replica.At(startMs + 700);
        using Handle door = start.StartInstance("level/door");
        var own = new EventFeed { Handles = { door } };
        Same(own.Since(end, startMs + 100).ToArray().Select(one => (one.ServerMs, one.Handle)),
            [(startMs + 600, door)]);
        Equal(own.Since(end, startMs + 100, includeFrom: true).Length, 2);
    }

    public static async Task MistakesAreExplained(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        Fails(StatusCode.NotFound, "level/nothing", () => view.Move("level/nothing"));
        Fails(StatusCode.InvalidArgument, "mover", () => view.Move("level/door"));
        Fails(StatusCode.InvalidArgument, "dimensions", () => view.Value("level/door", [0, 0]));
        Fails(StatusCode.NotFound, "match/8", () => replica.At(replica.NowMs, "match/8"));
        Fails(StatusCode.InvalidArgument, "server_ms", () => replica.At(double.NaN));
        Fails(StatusCode.InvalidArgument, "", () => view.Move(new string('x', 5000)));
        Fails(StatusCode.FailedPrecondition, "publish", () => replica.SetClock(paused: true));
        Fails(StatusCode.InvalidArgument, "pack", () => Replica.OpenPack("no pack"u8));
        Throws<ArgumentException>(() => view.Move("level/cart\0more"));
        Throws<ArgumentNullException>(() => view.Move((string)null!));
        Throws<InvalidOperationException>(() => default(View).Move("level/cart"));
        Throws<InvalidOperationException>(() => replica.Link.Step());
    }
}
