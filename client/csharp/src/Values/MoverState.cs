using System.Runtime.InteropServices;

namespace Curvecast
{
    /// <summary>All about a mover at one instant. Numbers past its dimensions are 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct MoverState
    {
        private readonly Double4 _position;
        private readonly Double4 _velocity;
        private readonly Double4 _direction;
        private readonly Double4 _push;
        private readonly double _heading;
        private readonly Double3 _up;
        private readonly Double4 _orientation;
        private readonly double _u;
        private readonly double _distance;
        private readonly double _lap;
        private readonly double _travelled;
        private readonly int _done;
        private readonly int _dimensions;

        /// <summary>Where it is.</summary>
        public Double4 Position => _position;

        /// <summary>Per second. Zero while it waits, and once it is done.</summary>
        public Double4 Velocity => _velocity;

        /// <summary>The way that it faces.</summary>
        public Double4 Direction => _direction;

        /// <summary>Once it is done, the exit speed along its last direction.</summary>
        public Double4 Push => _push;

        /// <summary>2D only: the angle of the direction from +X towards +Y, in radians.</summary>
        public double Heading => _heading;

        /// <summary>3D only: a unit vector square to the direction.</summary>
        public Double4 Up => _up.Widened;

        /// <summary>3D only: the quaternion that turns +Z to Direction and +Y to Up.</summary>
        public Double4 Orientation => _orientation;

        /// <summary>Where it is on the path, as the spline's parameter.</summary>
        public double U => _u;

        /// <summary>Where it is on the path, as a distance.</summary>
        public double Distance => _distance;

        /// <summary>How many passes came before this one.</summary>
        public double Lap => _lap;

        /// <summary>From the spline's start, counting every pass: a running order.</summary>
        public double Travelled => _travelled;

        /// <summary>Whether it has finished.</summary>
        public bool Done => _done != 0;

        /// <summary>How many numbers its position has.</summary>
        public int Dimensions => _dimensions;
    }
}
