using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>The place on a spline that is nearest to a point.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct NearestPlace
    {
        private readonly Double4 _position;
        private readonly double _u;
        private readonly double _distance;
        private readonly double _gap;
        private readonly double _sideOffset;
        private readonly double _travelled;

        /// <summary>Where it is.</summary>
        public Double4 Position => _position;

        /// <summary>The spline's parameter there.</summary>
        public double U => _u;

        /// <summary>How far along the spline it is.</summary>
        public double Distance => _distance;

        /// <summary>How far the point is from it.</summary>
        public double Gap => _gap;

        /// <summary>How far the point is to the left of the path.</summary>
        public double SideOffset => _sideOffset;

        /// <summary>
        /// The distance, plus the whole laps that bring it nearest to the window's. Give it as the
        /// next window's Around, and it counts on across laps.
        /// </summary>
        public double Travelled => _travelled;
    }
}
