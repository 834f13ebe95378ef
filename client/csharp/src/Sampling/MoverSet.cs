using System;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// What a mover set samples. It is fastest without Orientation, Done and Travelled.
    /// </summary>
    [Flags]
    public enum MoverColumns
    {
        /// <summary>Where each is.</summary>
        Position = 1,
        /// <summary>Per second.</summary>
        Velocity = 2,
        /// <summary>The way that each faces.</summary>
        Direction = 4,
        /// <summary>2D only.</summary>
        Heading = 8,
        /// <summary>3D only.</summary>
        Orientation = 16,
        /// <summary>Along its path.</summary>
        Distance = 32,
        /// <summary>Whether each has finished.</summary>
        Done = 64,
        /// <summary>How far each has come, counting every pass.</summary>
        Travelled = 128,
    }

    /// <summary>
    /// All the movers under a prefix, sampled into columns with a row for each. This is the fastest
    /// way to move many. It allocates only when its movers change. For one thread at a time.
    /// </summary>
    /// <typeparam name="T">double for the server's bits, or float for those rounded.</typeparam>
    public sealed unsafe class MoverSet<T> : IDisposable where T : unmanaged
    {
        private readonly NativeObject _native;
        private readonly int _dimensions;
        private readonly MoverColumns _wanted;
        private string[] _names = Array.Empty<string>();
        private T[]? _position, _velocity, _direction, _heading, _orientation, _distance;
        private T[]? _travelled;
        private bool[]? _done;

        /// <summary>The movers of so many dimensions under a prefix, where "" means all.</summary>
        public MoverSet(string prefix, int dimensions, MoverColumns columns = MoverColumns.Position)
        {
            if (prefix == null) throw new ArgumentNullException(nameof(prefix));
            if (columns <= 0 || (int)columns >= 2 * (int)MoverColumns.Travelled)
                throw new ArgumentOutOfRangeException(nameof(columns));
            _ = Columns<T>.Type;
            NativeRuntime.Load();
            uint id;
            fixed (byte* text = Utf8.Encode(prefix, nameof(prefix)))
                Status.Check(Calls.curvecast_create_movers(text, dimensions, &id));
            (_native, _dimensions, _wanted) = (new(id, "MoverSet"), dimensions, columns);
        }

        /// <summary>How many rows the last sample had.</summary>
        public int Count => _names.Length;

        /// <summary>Goes up whenever the rows stand for other names than before.</summary>
        public uint Version { get; private set; }

        /// <summary>The name of each row, in order.</summary>
        public IReadOnlyList<string> Names => _names;

        /// <summary>
        /// One number a dimension in each row. Empty unless asked for, as all are.
        /// </summary>
        public Span<T> Positions => _position;

        /// <summary>One number a dimension in each row.</summary>
        public Span<T> Velocities => _velocity;

        /// <summary>One number a dimension in each row.</summary>
        public Span<T> Directions => _direction;

        /// <summary>One angle a row, in radians.</summary>
        public Span<T> Headings => _heading;

        /// <summary>One quaternion (x, y, z, w) a row.</summary>
        public Span<T> Orientations => _orientation;

        /// <summary>One a row.</summary>
        public Span<T> Distances => _distance;

        /// <summary>One a row. Sort the rows by it for a running order.</summary>
        public Span<T> Travelled => _travelled;

        /// <summary>One a row.</summary>
        public Span<bool> Done => _done;

        /// <summary>
        /// Samples them all at the view's instant. Take the spans afresh after it.
        /// </summary>
        public void Sample(View view)
        {
            var call = new OfMovers { View = view.Id, Movers = _native.Id };
            int status = Fill(ref call);
            if (status is Status.Ok or Status.ShortBuffer && call.Rows.Version != Version)
            {
                TakeRows(call.Rows);
                status = Fill(ref call);
            }
            view.Finish(status, _native);
        }

        /// <summary>Frees its native memory.</summary>
        public void Dispose() => _native.Dispose();

        private int Fill(ref OfMovers call) => new Columns<T>(_dimensions)
        {
            Position = _position,
            Velocity = _velocity,
            Direction = _direction,
            Heading = _heading,
            Orientation = _orientation,
            Distance = _distance,
            Travelled = _travelled,
            Done = _done,
        }.Fill(ref call);

        private void TakeRows(RawRows rows)
        {
            T[]? Column(MoverColumns column, int width) =>
                (_wanted & column) != 0 ? new T[rows.Count * width] : null;

            _position = Column(MoverColumns.Position, _dimensions);
            _velocity = Column(MoverColumns.Velocity, _dimensions);
            _direction = Column(MoverColumns.Direction, _dimensions);
            _heading = Column(MoverColumns.Heading, 1);
            _orientation = Column(MoverColumns.Orientation, 4);
            _distance = Column(MoverColumns.Distance, 1);
            _travelled = Column(MoverColumns.Travelled, 1);
            _done = (_wanted & MoverColumns.Done) != 0 ? new bool[rows.Count] : null;
            _names = new string[rows.Count];
            for (int row = 0; row < _names.Length; ++row)
            {
                byte* name;
                Status.Check(Calls.curvecast_get_mover_name(_native.Id, row, &name));
                _names[row] = Utf8.Decode(name);
            }
            Version = rows.Version;
        }

        private struct OfMovers : IColumnCall
        {
            public uint View, Movers;
            public RawRows Rows;

            public int Run(RawColumns* into)
            {
                fixed (RawRows* rows = &Rows)
                    return Calls.curvecast_sample_movers(View, Movers, into, rows);
            }
        }
    }
}
