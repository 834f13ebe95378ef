using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>A call of the runtime that fills columns while they are pinned.</summary>
    internal unsafe interface IColumnCall
    {
        int Run(RawColumns* into);
    }

    /// <summary>
    /// Your arrays, with a row for each sample. Leave empty those that you do not want. They must
    /// not overlap.
    /// </summary>
    /// <typeparam name="T">double for the server's bits, or float for those rounded.</typeparam>
    public ref struct Columns<T> where T : unmanaged
    {
        // CURVECAST_DOUBLES or CURVECAST_FLOATS.
        private static readonly int s_type = default(T) switch { double => 0, float => 1, _ => -1 };

        /// <summary>For assets with so many numbers in a position, from 1 to 4.</summary>
        public Columns(int dimensions) : this() => Dimensions = dimensions;

        /// <summary>How many numbers a row of a position, velocity or direction has.</summary>
        public int Dimensions { get; }

        /// <summary>A position, a track's value, or a frame's index.</summary>
        public Span<T> Position { get; set; }

        /// <summary>Per second.</summary>
        public Span<T> Velocity { get; set; }

        /// <summary>The way that it faces.</summary>
        public Span<T> Direction { get; set; }

        /// <summary>2D only: one angle a row, in radians.</summary>
        public Span<T> Heading { get; set; }

        /// <summary>3D only: one quaternion (x, y, z, w) a row.</summary>
        public Span<T> Orientation { get; set; }

        /// <summary>One distance along the path a row.</summary>
        public Span<T> Distance { get; set; }

        /// <summary>Movers only: how far each has come, counting every pass.</summary>
        public Span<T> Travelled { get; set; }

        /// <summary>Whether it has finished.</summary>
        public Span<bool> Done { get; set; }

        internal static int Type => s_type >= 0
            ? s_type : throw new NotSupportedException("Columns hold double or float.");

        internal unsafe int Fill<TCall>(ref TCall call) where TCall : struct, IColumnCall
        {
            fixed (T* position = Position, velocity = Velocity, direction = Direction,
                heading = Heading, orientation = Orientation, distance = Distance,
                travelled = Travelled)
            fixed (bool* done = Done)
            {
                var raw = new RawColumns
                {
                    Position = position,
                    Velocity = velocity,
                    Direction = direction,
                    Heading = heading,
                    Orientation = orientation,
                    Distance = distance,
                    Travelled = travelled,
                    Done = done,
                    Type = Type,
                    Dimensions = Dimensions,
                    Capacity = CountRows(),
                };
                return call.Run(&raw);
            }
        }

        // The rows of the shortest column, or 0 if there is none.
        private int CountRows()
        {
            int rows = -1;
            void Fit(int length, int width)
            {
                if (length > 0 && (rows < 0 || length / width < rows)) rows = length / width;
            }

            // The runtime refuses bad dimensions.
            int vector = Math.Max(Dimensions, 1);
            Fit(Position.Length, vector);
            Fit(Velocity.Length, vector);
            Fit(Direction.Length, vector);
            Fit(Heading.Length, 1);
            Fit(Orientation.Length, 4);
            Fit(Distance.Length, 1);
            Fit(Travelled.Length, 1);
            Fit(Done.Length, 1);
            return Math.Max(rows, 0);
        }
    }
}
