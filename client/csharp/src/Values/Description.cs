using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>What an asset is.</summary>
    public readonly struct Description
    {
        [ThreadStatic] private static NameTable? t_kinds;

        internal unsafe Description(in RawDescription raw)
        {
            Kind = (t_kinds ??= new()).Find(raw.Kind);
            (Dimensions, IsRotation) = (raw.Dimensions, raw.IsRotation != 0);
            (From, To, WaitsToPlay) = (raw.From, raw.To, raw.WaitsToPlay != 0);
        }

        /// <summary>
        /// "spline", "route", "track", "frame_track", "mover", "dolly", "sequence", "camera_rig" or
        /// "clock".
        /// </summary>
        public string Kind { get; }

        /// <summary>How many numbers a position has, 1 to 4.</summary>
        public int Dimensions { get; }

        /// <summary>Whether it is a track of quaternions.</summary>
        public bool IsRotation { get; }

        /// <summary>The distance where a spline starts, or the time when a playing does.</summary>
        public double From { get; }

        /// <summary>Where a spline ends, or when one playing does.</summary>
        public double To { get; }

        /// <summary>Whether it rests until an instance plays it.</summary>
        public bool WaitsToPlay { get; }
    }
}
