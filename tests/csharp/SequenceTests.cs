using System.Numerics;
using System.Runtime.InteropServices;

namespace Curvecast.Tests;

/// <summary>Sequences, against closed forms.</summary>
internal static class SequenceTests
{
    public static async Task APoseHasTheNodesThePropertiesAndTheLiveCamera(Server server)
    {
        using Yard film = await Yard.Open(server, "cutscene.json");
        using Handle scene = film.At(0).StartInstance("intro/scene");
        var pose = new SequencePose<double>();
        pose.Sample(film.At(3), scene);
        Same(pose.Nodes.Select(node => (node.Name, node.Parent, node.IsCamera)).Take(3),
            [("red flag", 1, false), ("car", -1, false), ("wide", -1, true)]);
        Same(pose.Properties.Select(each => (each.Name, each.Node, each.Dimensions)),
            [("tint", 0, 3), ("fov", 3, 1)]);
        Equal((pose.Done, pose.Camera, pose.RowOf("bus"), pose.Matrices.Length), (false, 3, -1, 0));
        Near(pose.TimeMs, 3000, 1e-3);
        Near(pose.Fov, 0.8125);
        Near(pose.Translations[3 * pose.RowOf("car")], 20, 1e-5);
        Near(pose.Rotations[2], Math.Sin(0.4));
        Same(pose.Scales[..3].ToArray(), [1, 2, 3]);
        Near(pose.Value("red flag", "tint")[1], 0.375);
        Throws<KeyNotFoundException>(() => pose.Value("car", "tint"));
        Fails(StatusCode.InvalidArgument, "not a seq", () => pose.Sample(film.At(3), "intro/car"));
    }

    public static async Task AnInstanceIsPlacedInTheWorld(Server server)
    {
        await server.Put("""{"name": "empty", "sequence": {}}""");
        using Yard film = await Yard.Open(server, "cutscene.json");
        using Handle scene = film.At(0).StartInstance("intro/scene",
            new() { Rotation = new(0, 1, 0, 0), Translation = new(0, 0, 7) });
        var pose = new SequencePose<float>(world: true, matrices: true);
        pose.Sample(film.At(0), "intro/scene");
        pose.Sample(film.At(3), scene);
        Vector3 flag = MemoryMarshal.Cast<float, Vector3>(pose.Translations)[0];
        Matrix4x4 chase = MemoryMarshal.Cast<float, Matrix4x4>(pose.Matrices)[pose.Camera];
        Near(Vector3.Distance(flag, new(-19, 2, 7)), 0, 1e-4);
        Near(Vector3.Distance(Vector3.Transform(-Vector3.UnitZ, chase), new(-13, 3, 7)), 0, 1e-4);
        Equal(pose.Version, 1u);

        pose.Sample(film.At(3), "empty");
        Equal((pose.Version, pose.Nodes.Count, pose.Rotations.Length, pose.Camera), (2u, 0, 0, -1));
    }
}
