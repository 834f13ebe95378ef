using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>A point or a size of a camera, with the server's bits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Double2
    {
        private readonly double _x, _y;

        /// <summary>A vector of two numbers.</summary>
        public Double2(double x, double y) => (_x, _y) = (x, y);

        /// <summary>The first number.</summary>
        public double X => _x;

        /// <summary>The second.</summary>
        public double Y => _y;

        /// <summary>Widens a vector.</summary>
        public static implicit operator Double2(Vector2 v) => new(v.X, v.Y);

        /// <summary>Both numbers, rounded.</summary>
        public Vector2 ToVector2() => new((float)X, (float)Y);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:R}, {Y:R})");
    }
}
