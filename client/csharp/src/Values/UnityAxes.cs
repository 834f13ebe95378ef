using System;
using System.Numerics;

namespace Curvecast
{
    /// <summary>
    /// Converts 3D values between Curvecast's right-handed axes and Unity's left-handed ones, by
    /// mirroring X. +Y stays up and +Z stays forward, so an orientation still turns a model's
    /// forward to the mover's direction. Each conversion is exact, and its own inverse.
    /// </summary>
    public static class UnityAxes
    {
        /// <summary>Converts a position.</summary>
        public static Double4 Position(Double4 p) => new(-p.X, p.Y, p.Z, p.W);

        /// <summary>Converts a position.</summary>
        public static Vector3 Position(Vector3 p) => new(-p.X, p.Y, p.Z);

        /// <summary>Converts a direction, a velocity or an up vector.</summary>
        public static Double4 Direction(Double4 d) => Position(d);

        /// <summary>Converts a direction, a velocity or an up vector.</summary>
        public static Vector3 Direction(Vector3 d) => Position(d);

        // The axis is mirrored, and the turn about it changes sense.

        /// <summary>Converts a quaternion (x, y, z, w).</summary>
        public static Double4 Rotation(Double4 q) => new(q.X, -q.Y, -q.Z, q.W);

        /// <summary>Converts a quaternion.</summary>
        public static Quaternion Rotation(Quaternion q) => new(q.X, -q.Y, -q.Z, q.W);

        /// <summary>Converts positions or directions in place.</summary>
        public static void Convert(Span<Vector3> vectors)
        {
            foreach (ref Vector3 vector in vectors) vector = Position(vector);
        }

        /// <summary>Converts quaternions in place.</summary>
        public static void Convert(Span<Quaternion> rotations)
        {
            foreach (ref Quaternion rotation in rotations) rotation = Rotation(rotation);
        }
    }
}
