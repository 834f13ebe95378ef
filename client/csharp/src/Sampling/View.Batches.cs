using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Curvecast.Native;

namespace Curvecast
{
    // Batches into the caller's spans. A span that is too short throws an ArgumentException.
    public readonly unsafe partial struct View
    {
        /// <summary>One asset at many distances or times, with the bits of ValueAt.</summary>
        public void SampleAt<T>(HandleOrName target, ReadOnlySpan<double> at, Columns<T> into)
            where T : unmanaged
        {
            NativeObject held = target.Native;
            fixed (double* places = at)
            {
                var call = new AtPlaces(Id, held.Id, places, at.Length);
                Finish(into.Fill(ref call), held);
            }
        }

        /// <summary>The positions of a 2D asset at many distances or times.</summary>
        public void SampleAt(HandleOrName target, ReadOnlySpan<double> at, Span<Vector2> into) =>
            SampleAt(target, at,
                new Columns<float>(2) { Position = MemoryMarshal.Cast<Vector2, float>(into) });

        /// <summary>The positions of a 3D asset at many distances or times.</summary>
        public void SampleAt(HandleOrName target, ReadOnlySpan<double> at, Span<Vector3> into) =>
            SampleAt(target, at,
                new Columns<float>(3) { Position = MemoryMarshal.Cast<Vector3, float>(into) });

        /// <summary>Many timed assets and instances, at the view's instant.</summary>
        /// <param name="handles">One for each row.</param>
        /// <param name="into">Where the rows go.</param>
        /// <param name="outcomes">
        /// If given, one that fails has its code here and its row left alone. If not, it throws.
        /// </param>
        public void SampleTargets<T>(ReadOnlySpan<Handle> handles, Columns<T> into,
            Span<StatusCode> outcomes = default) where T : unmanaged
        {
            if (!outcomes.IsEmpty && outcomes.Length < handles.Length)
                throw new ArgumentException("Must have room for each handle.", nameof(outcomes));
            fixed (uint* ids = Handle.IdsOf(handles))
            fixed (StatusCode* codes = outcomes)
            {
                var call = new OfTargets(Id, ids, handles.Length, codes);
                Finish(into.Fill(ref call));
            }
            Handle.KeepAlive(handles);
        }

        private readonly struct AtPlaces : IColumnCall
        {
            private readonly uint _view, _target;
            private readonly double* _at;
            private readonly int _count;

            public AtPlaces(uint view, uint target, double* at, int count)
            {
                (_view, _target, _count) = (view, target, count);
                _at = at;
            }

            public int Run(RawColumns* into) =>
                Calls.curvecast_sample_at(_view, _target, _at, _count, into);
        }

        private readonly struct OfTargets : IColumnCall
        {
            private readonly uint _view;
            private readonly uint* _targets;
            private readonly int _count;
            private readonly StatusCode* _outcomes;

            public OfTargets(uint view, uint* targets, int count, StatusCode* outcomes)
            {
                (_view, _count) = (view, count);
                _targets = targets;
                _outcomes = outcomes;
            }

            public int Run(RawColumns* into) =>
                Calls.curvecast_sample_targets(_view, _targets, _count, into, _outcomes);
        }
    }
}
