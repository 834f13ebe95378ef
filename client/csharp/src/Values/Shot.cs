using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>What a 3D camera shows at one instant.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Shot
    {
        private readonly Double3 _position, _direction, _up;
        private readonly Double4 _orientation;
        private readonly double _fov, _u, _distance;

        /// <summary>Where it is.</summary>
        public Double4 Position => _position.Widened;

        /// <summary>The way that it looks.</summary>
        public Double4 Direction => _direction.Widened;

        /// <summary>A unit vector square to the direction.</summary>
        public Double4 Up => _up.Widened;

        /// <summary>The quaternion that turns +Z to Direction and +Y to Up.</summary>
        public Double4 Orientation => _orientation;

        /// <summary>The vertical field of view, in radians.</summary>
        public double Fov => _fov;

        /// <summary>Where it is on its rail, as the spline's parameter.</summary>
        public double U => _u;

        /// <summary>Where it is on its rail, as a distance.</summary>
        public double Distance => _distance;
    }
}
