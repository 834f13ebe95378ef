using Curvecast.V1;

namespace Curvecast.Tests;

/// <summary>Routes, channels, steering, running orders and cameras, against closed forms.</summary>
internal static class RouteTests
{
    public static async Task AnInstanceStartsAnywhereAtAnyRate(Server server)
    {
        using Yard yard = await Yard.Open(server);
        True(yard.At(0).Describe("yard/lift").WaitsToPlay);
        Near(yard.At(5).Value("yard/lift").X, 0);
        foreach ((InstanceOptions options, double x) in new (InstanceOptions, double)[]
        {
            (new() { StartDistance = 25 }, 35), (new() { StartMarker = "exit" }, 50),
            (new() { FromMs = 7000 }, 80), (new() { Rate = -2 }, 80),
            (new() { Rate = 0, FromMs = 500 }, 5),
        })
        {
            Near(yard.At(1).Value(yard.At(0).StartInstance("yard/lift", options)).X, x);
        }
        Throws<ArgumentException>(
            () => yard.At(0).StartInstance("yard/lift", new() { StartDistance = 0, FromMs = 0 }));
    }

    public static async Task ALiftPausesRampsAndComesBack(Server server)
    {
        using Yard yard = await Yard.Open(server);
        using Handle lift = yard.At(0).StartInstance("yard/lift");
        yard.At(5).Steer(lift, new() { Rate = 0 });
        yard.At(6).Steer(lift, new() { Rate = -1, RampMs = 1000, TimeMs = 7000, KeepMs = 0 });
        View view = yard.At(8);
        Instance saved = view.SaveInstance(lift);
        Equal(saved.Changes[0].TimeMs, 6000);
        Near(view.Value(Handle.LoadInstance(saved)).X, 45);
        Fails(StatusCode.InvalidArgument, "rate", () => view.Steer(lift, new() { Rate = 2e6 }));
        Fails(StatusCode.InvalidArgument, "legs", () => view.Steer(lift, new() { Route = new() }));
        Equal(view.SaveInstance(lift).ToJson(), saved.ToJson());
    }

    public static async Task ASwitchTakesAFoundRouteOrAName(Server server)
    {
        using Yard yard = await Yard.Open(server);
        using var client = new Client(new ServerOptions { Url = server.Url });
        var request = new FindRouteRequest
        {
            Start = new() { Spline = "yard/main", Distance = 0 },
            End = new() { Spline = "yard/siding", Point = 1 },
        };
        Route route = yard.At(0).FindRoute(request).Route!;
        Equal((await client.FindRouteAsync(request)).Route!.ToJson(), route.ToJson());
        Equal(yard.At(0).Describe("yard/to_siding").Kind, "route");
        foreach (var steering in new Steering[]
            { new() { Route = route }, new() { Spline = "yard/siding" } })
        {
            using Handle wagon = yard.At(0).StartInstance("yard/wagon");
            yard.At(1).Steer(wagon, steering);
            Near(yard.At(6).Value(wagon).Y, 15);
        }
    }

    public static async Task ChannelsAndTheTimeAtADistance(Server server)
    {
        using Yard yard = await Yard.Open(server);
        View view = yard.At(7);
        Asset main = view.Get(new() { Names = { "yard/main" } }).Assets[0].Spec!;
        Same(Asset.FromBytes(main.ToBytes()).Spline!.Points[0].Channels
            .Select(entry => $"{entry.Key} {entry.Value}").Order(), ["__proto__ 0", "limit 30"]);
        Equal(view.Channel("yard/engine", "limit"), 12);
        Equal(view.ChannelAt("yard/main", "limit", 59), 30);
        Equal(view.ChannelAt("yard/main", "limit", view.Nearest("yard/main", [60, 9])), 12);
        Fails(StatusCode.NotFound, "\"grip\"", () => view.Channel("yard/engine", "grip"));
        Near(view.TimeAt("yard/wagon", 25), 3000);
    }

    public static async Task TravelledGivesTheRunningOrder(Server server)
    {
        using Yard yard = await Yard.Open(server);
        using var cars = new MoverSet<float>("race", 2, MoverColumns.Travelled);
        cars.Sample(yard.At(10));
        Same(cars.Travelled.ToArray(), [195, 210]);
        Near(yard.At(0).Move("race/pole").Travelled, -5);
        Near(yard.At(0).Nearest("race/track", [3, 0], (198, 9)).Travelled, 203);
    }

    public static async Task ADollyLooksAndARigZooms(Server server)
    {
        using Yard yard = await Yard.Open(server);
        Shot shot = yard.At(4).Shot("film/dolly");
        Near(shot.Position.X, 40);
        Near(shot.Direction.Z, 0.6);
        Near(shot.Up.Y, 1);
        Near(shot.Fov, 0.75);
        Near(yard.At(4).Shot("film/dolly", new Double4(40, 0, 9)).Orientation.W, 1);

        FollowCamera camera = default;
        CameraSubject[] group = [new(0, new(0, 0)), new(0, new(190, 0), new(20, 0))];
        yard.At(0).StepCamera("race/rig", group, ref camera);
        Same([camera.Corner.X, camera.Corner.Y, camera.Scale], [0, -60, 2]);
    }
}
