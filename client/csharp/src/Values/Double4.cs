using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>
    /// A vector or a quaternion, with the server's bits. Numbers past an asset's dimensions are 0.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Double4 : IEquatable<Double4>
    {
        private readonly double _x, _y, _z, _w;

        /// <summary>A vector of up to four numbers.</summary>
        public Double4(double x, double y = 0, double z = 0, double w = 0) =>
            (_x, _y, _z, _w) = (x, y, z, w);

        /// <summary>The first number, which is all of a 1D value.</summary>
        public double X => _x;

        /// <summary>The second.</summary>
        public double Y => _y;

        /// <summary>The third.</summary>
        public double Z => _z;

        /// <summary>The fourth.</summary>
        public double W => _w;

        /// <summary>Widens a vector.</summary>
        public static implicit operator Double4(Vector2 v) => new(v.X, v.Y);

        /// <summary>Widens a vector.</summary>
        public static implicit operator Double4(Vector3 v) => new(v.X, v.Y, v.Z);

        /// <summary>Widens a quaternion.</summary>
        public static implicit operator Double4(Quaternion q) => new(q.X, q.Y, q.Z, q.W);

        /// <summary>Whether all four numbers are equal.</summary>
        public static bool operator ==(Double4 a, Double4 b) => a.Equals(b);

        /// <summary>Whether any differs.</summary>
        public static bool operator !=(Double4 a, Double4 b) => !a.Equals(b);

        /// <summary>The first two numbers, rounded.</summary>
        public Vector2 ToVector2() => new((float)X, (float)Y);

        /// <summary>The first three numbers, rounded.</summary>
        public Vector3 ToVector3() => new((float)X, (float)Y, (float)Z);

        /// <summary>All four, rounded.</summary>
        public Vector4 ToVector4() => new((float)X, (float)Y, (float)Z, (float)W);

        /// <summary>All four, rounded.</summary>
        public Quaternion ToQuaternion() => new((float)X, (float)Y, (float)Z, (float)W);

        /// <inheritdoc/>
        public bool Equals(Double4 other) =>
            X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z) && W.Equals(other.W);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Double4 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, W);

        /// <inheritdoc/>
        public override string ToString() =>
            FormattableString.Invariant($"({X:R}, {Y:R}, {Z:R}, {W:R})");
    }
}
