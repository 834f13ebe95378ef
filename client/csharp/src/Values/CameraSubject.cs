using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>What a camera follows, at one instant.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct CameraSubject
    {
        private readonly double _timeMs;
        private readonly Double2 _position, _size;
        private readonly int _airborne;

        /// <summary>A subject with no size is a point.</summary>
        public CameraSubject(
            double timeMs, Double2 position, Double2 size = default, bool airborne = false) =>
            (_timeMs, _position, _size, _airborne) = (timeMs, position, size, airborne ? 1 : 0);

        /// <summary>The instant, on any clock.</summary>
        public double TimeMs => _timeMs;

        /// <summary>Its centre.</summary>
        public Double2 Position => _position;

        /// <summary>Its width and height.</summary>
        public Double2 Size => _size;

        /// <summary>Whether it is off the ground.</summary>
        public bool Airborne => _airborne != 0;
    }
}
