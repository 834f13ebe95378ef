using System.Numerics;
using System.Runtime.InteropServices;

namespace Curvecast.Tests;

/// <summary>Many samples in one call.</summary>
internal static class BatchTests
{
    public static async Task ManyPlacesHaveTheServersBitsOrThoseRounded(Server server)
    {
        const string Car = "coaster/front_car";
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        double[] at = [.. Enumerable.Range(0, 700).Select(i => i * 71.3)];
        double[] Room(int width) => new double[width * at.Length];
        (double[] position, double[] velocity, double[] direction) = (Room(3), Room(3), Room(3));
        (double[] orientation, double[] distance) = (Room(4), Room(1));
        view.SampleAt(Car, at, new Columns<double>(3)
        {
            Position = position,
            Velocity = velocity,
            Direction = direction,
            Orientation = orientation,
            Distance = distance,
        });
        Answer want = await server.At(Car, at);
        Same(position, want["value"]);
        Same(velocity, want["velocity"]);
        Same(direction, want["direction"]);
        Same(orientation, want["orientation"]);
        Same(distance, want["distance"]);

        (var spatial, var flat) = (new Vector3[at.Length], new Vector2[at.Length]);
        view.SampleAt(Car, at, spatial);
        Same(MemoryMarshal.Cast<Vector3, float>(spatial).ToArray(), want.Rounded("value"));
        view.SampleAt("platformer/route", at, flat);
        Same(MemoryMarshal.Cast<Vector2, float>(flat).ToArray(),
            (await server.At("platformer/route", at)).Rounded("value"));
    }

    public static async Task NothingIsWrittenPastTheShortestColumn(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs);
        var headings = new float[2];
        Mentions(Throws<ArgumentException>(() => view.SampleAt("level/cart", [1, 2],
            new Columns<float>(2) { Position = new float[4], Heading = headings.AsSpan(0, 1) }))
            .Message, "needs room for 2");
        Same(headings, [0, 0]);
        Throws<ArgumentException>(() => view.SampleAt("level/cart", [1], Span<Vector2>.Empty));
        Throws<NotSupportedException>(
            () => view.SampleAt("level/cart", [1], new Columns<int>(2) { Position = new int[2] }));
        Fails(StatusCode.InvalidArgument, "dimensions",
            () => view.SampleAt("level/cart", [1], new Vector3[1]));
    }

    public static async Task OneOfManyHandlesFailsByItself(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs + 20_000);
        Handle[] handles = [new("platformer/hero"), new("level/nothing"), new("level/cart")];
        (double[] positions, var done, var outcomes) =
            ([7, 7, 7, 7, 7, 7], new bool[3], new StatusCode[3]);
        view.SampleTargets(
            handles, new Columns<double>(2) { Position = positions, Done = done }, outcomes);
        Same(positions,
            [.. (await server.Now("platformer/hero", view.ServerMs))["value"], 7, 7, 300, 400]);
        Same(outcomes, [StatusCode.Ok, StatusCode.NotFound, StatusCode.Ok]);
        Same(done[1..], [false, true]);
        Fails(StatusCode.NotFound, "level/nothing",
            () => view.SampleTargets(handles, new Columns<double>(2) { Position = positions }));
        Throws<ArgumentException>(() =>
            view.SampleTargets(handles, new Columns<double>(2) { Position = positions }, [0]));
    }

    public static async Task AMoverSetHasTheServersBits(Server server)
    {
        using Replica replica = await server.Connect();
        using View view = replica.At(replica.NowMs + 3000);
        using var exact = new MoverSet<double>("coaster", 3, MoverColumns.Position |
            MoverColumns.Velocity | MoverColumns.Direction | MoverColumns.Distance);
        using var rounded =
            new MoverSet<float>("", 3, MoverColumns.Orientation | MoverColumns.Done);
        exact.Sample(view);
        rounded.Sample(view);
        Answer front = await server.Now("coaster/front_car", view.ServerMs);
        Answer rear = await server.Now("coaster/rear_car", view.ServerMs);
        Same(exact.Names, ["coaster/front_car", "coaster/rear_car"]);
        Same(exact.Positions.ToArray(), [.. front["value"], .. rear["value"]]);
        Same(exact.Velocities.ToArray(), [.. front["velocity"], .. rear["velocity"]]);
        Same(exact.Directions.ToArray(), [.. front["direction"], .. rear["direction"]]);
        Same(exact.Distances.ToArray(), [.. front["distance"], .. rear["distance"]]);
        Same(rounded.Orientations.ToArray(),
            [.. front.Rounded("orientation"), .. rear.Rounded("orientation")]);
        Equal((rounded.Done.Length, rounded.Positions.Length), (2, 0));
    }

    public static async Task AMoverSetFollowsMoversThatComeAndGo(Server server)
    {
        using Replica replica = await server.Connect();
        using var set = new MoverSet<double>("fleet", 2, MoverColumns.Heading);
        static string Put(string name) =>
            $$$"""{"name": "fleet/{{{name}}}", "mover": {"spline": "level/lane", "speed": 1}}""";
        foreach ((string edit, string names) in new[] {
            ($"\"puts\": [{Level.Constant("other", 1)}]", ""),
            ($"\"puts\": [{Put("b")}, {Put("a")}]", "fleet/a fleet/b"),
            ($"\"puts\": [{Put("c")}], \"deletes\": [\"fleet/a\"]", "fleet/b fleet/c"),
            ("\"deletes\": [\"fleet/b\"]", "fleet/c"),
            ("\"deletes\": [\"fleet/c\"]", "") })
        {
            (uint version, string before) = (set.Version, string.Join(' ', set.Names));
            await Level.Shows(replica, (await server.Publish(edit)).Revision);
            using View view = replica.At(replica.NowMs);
            set.Sample(view);
            Equal(string.Join(' ', set.Names), names);
            Equal(set.Version > version, names != before);
            Equal(set.Headings.Length, set.Count);
            Array.ForEach(set.Headings.ToArray(), heading => Near(heading, Math.Atan2(4, 3)));
        }
    }
}
