using System.Numerics;

namespace Curvecast.Tests;

/// <summary>The conversion to Unity's axes, against matrices and Unity's own definitions.</summary>
internal static class UnityAxesTests
{
    private static readonly Matrix4x4 s_mirror = Matrix4x4.CreateScale(-1, 1, 1);

    public static void ARotationIsItsMatrixSeenInTheMirror()
    {
        var random = new Random(1);
        float Next() => 2 * random.NextSingle() - 1;
        for (int i = 0; i < 200; ++i)
        {
            var q = Quaternion.Normalize(new(Next(), Next(), Next(), Next()));
            var v = new Vector3(Next(), Next(), Next());
            Matrix4x4 want = s_mirror * Matrix4x4.CreateFromQuaternion(q) * s_mirror;
            IsNear(Vector3.Transform(v, UnityAxes.Rotation(q)), Vector3.Transform(v, want));
            IsNear(UnityAxes.Position(v), Vector3.Transform(v, s_mirror));
            IsNear(UnityAxes.Direction(v), Vector3.TransformNormal(v, s_mirror));
            (Vector3[] vectors, Quaternion[] rotations) = ([v], [q]);
            UnityAxes.Convert(vectors);
            UnityAxes.Convert(rotations);
            IsNear(Vector3.Transform(vectors[0], rotations[0]),
                Vector3.Transform(Vector3.Transform(v, q), s_mirror));
        }
    }

    // Unity's LookRotation(forward, up) has the axes right = up x forward, up and forward.
    public static async Task ACarLooksAlongItsRailsWithItsLeftOnTheLeft(Server server)
    {
        (Replica replica, double startMs) = await Level.OpenPack(server);
        for (double ms = 0; ms < 60_000; ms += 1700)
        {
            using View view = replica.At(startMs + ms);
            MoverState car = view.Move("coaster/front_car");
            Vector3 forward = UnityAxes.Direction(car.Direction).ToVector3();
            Vector3 up = UnityAxes.Direction(car.Up).ToVector3();
            Vector3 right = Vector3.Cross(up, forward);
            Quaternion turn = UnityAxes.Rotation(car.Orientation).ToQuaternion();
            IsNear(Vector3.Transform(Vector3.UnitZ, turn), forward);
            IsNear(Vector3.Transform(Vector3.UnitY, turn), up);
            IsNear(Vector3.Transform(Vector3.UnitX, turn), right);

            Vector3 here = UnityAxes.Position(car.Position).ToVector3();
            NearestPlace place = view.Nearest(
                "coaster/rails", UnityAxes.Position(here - 0.25f * right), (car.Distance, 2));
            Near(place.SideOffset, 0.25, 1e-2);
        }
    }

    private static void IsNear(Vector3 got, Vector3 want) =>
        True(Vector3.Distance(got, want) < 1e-5, $"{got} is near {want}");
}
