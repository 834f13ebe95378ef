using System;
using System.Numerics;
using Curvecast.Native;

namespace Curvecast
{
    // One sample at a time. None of these allocates.
    public readonly unsafe partial struct View
    {
        private const int AtDistance = 0, AtU = 1;

        /// <summary>All about a mover, at the view's instant.</summary>
        public MoverState Move(HandleOrName mover)
        {
            NativeObject held = mover.Native;
            MoverState state;
            Finish(Calls.curvecast_get_motion(Id, held.Id, &state), held);
            return state;
        }

        /// <summary>The frame that a frame track shows.</summary>
        public ShownFrame Frame(HandleOrName frameTrack)
        {
            NativeObject held = frameTrack.Native;
            ShownFrame frame;
            Finish(Calls.curvecast_get_frame(Id, held.Id, &frame), held);
            return frame;
        }

        /// <summary>What a track shows, where a mover is, or what a clock reads.</summary>
        public Double4 Value(HandleOrName target)
        {
            NativeObject held = target.Native;
            Double4 value = default;
            int dimensions = Describe(held).Dimensions;
            Finish(Calls.curvecast_get_value(Id, held.Id, (double*)&value, dimensions), held);
            return value;
        }

        /// <summary>The same but quicker, into a span with one number a dimension.</summary>
        public void Value(HandleOrName target, Span<double> value)
        {
            NativeObject held = target.Native;
            fixed (double* numbers = value)
                Finish(Calls.curvecast_get_value(Id, held.Id, numbers, value.Length), held);
        }

        /// <summary>
        /// The point of a spline at a distance along it, or what anything timed shows at a time, as
        /// it was authored. A distance clamps, or wraps on a closed spline.
        /// </summary>
        public Double4 ValueAt(HandleOrName target, double at)
        {
            NativeObject held = target.Native;
            Double4 value = default;
            int dimensions = Describe(held).Dimensions;
            var numbers = (double*)&value;
            Finish(Calls.curvecast_get_value_at(Id, held.Id, at, numbers, dimensions), held);
            return value;
        }

        /// <summary>The same but quicker, into a span with one number a dimension.</summary>
        public void ValueAt(HandleOrName target, double at, Span<double> value)
        {
            NativeObject held = target.Native;
            fixed (double* numbers = value)
                Finish(Calls.curvecast_get_value_at(Id, held.Id, at, numbers, value.Length), held);
        }

        /// <summary>The place on a spline that is nearest to a point.</summary>
        /// <param name="spline">The spline.</param>
        /// <param name="point">As many numbers as the spline has dimensions.</param>
        /// <param name="window">A distance along it, and how far to look on either side.</param>
        public NearestPlace Nearest(HandleOrName spline, ReadOnlySpan<double> point,
            (double Around, double Reach)? window = null)
        {
            NativeObject held = spline.Native;
            var range = new Double2(window?.Around ?? 0, window?.Reach ?? 0);
            NearestPlace place;
            fixed (double* numbers = point)
            {
                Finish(Calls.curvecast_find_nearest(Id, held.Id, numbers, point.Length,
                    window != null ? (double*)&range : null, &place), held);
            }
            return place;
        }

        /// <summary>The place on a 2D spline that is nearest to a point.</summary>
        public NearestPlace Nearest(
            HandleOrName spline, Vector2 point, (double Around, double Reach)? window = null) =>
            Nearest(spline, stackalloc double[] { point.X, point.Y }, window);

        /// <summary>The place on a 3D spline that is nearest to a point.</summary>
        public NearestPlace Nearest(
            HandleOrName spline, Vector3 point, (double Around, double Reach)? window = null) =>
            Nearest(spline, stackalloc double[] { point.X, point.Y, point.Z }, window);

        /// <summary>A channel of a mover's spline, at the place where the mover is.</summary>
        public double Channel(HandleOrName mover, string channel)
        {
            NativeObject held = mover.Native;
            Span<byte> room = stackalloc byte[Utf8.NameBytes];
            double value;
            fixed (byte* name = Utf8.Encode(channel, nameof(channel), room))
                Finish(Calls.curvecast_get_channel(Id, held.Id, name, &value), held);
            return value;
        }

        /// <summary>A channel of a spline, at a distance along it.</summary>
        public double ChannelAt(HandleOrName spline, string channel, double distance) =>
            ChannelAt(spline.Native, channel, AtDistance, distance);

        /// <summary>A channel of a spline, at a place that Nearest gave.</summary>
        public double ChannelAt(HandleOrName spline, string channel, in NearestPlace place) =>
            ChannelAt(spline.Native, channel, AtU, place.U);

        /// <summary>
        /// When a mover, as it was authored, first gets to a distance along its spline, or else to
        /// the nearest place in its range.
        /// </summary>
        public double TimeAt(HandleOrName mover, double distance)
        {
            NativeObject held = mover.Native;
            double timeMs;
            Finish(Calls.curvecast_get_time_at(Id, held.Id, distance, &timeMs), held);
            return timeMs;
        }

        private double ChannelAt(NativeObject held, string channel, int axis, double at)
        {
            Span<byte> room = stackalloc byte[Utf8.NameBytes];
            double value;
            fixed (byte* name = Utf8.Encode(channel, nameof(channel), room))
                Finish(Calls.curvecast_get_channel_at(Id, held.Id, name, axis, at, &value), held);
            return value;
        }
    }
}
