using System;
using System.Collections.Generic;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// Finds the markers that fire. Each pass fires exactly once, however time is cut into windows.
    /// It allocates only for a name that it has not met, or for more events than ever before. For
    /// one thread at a time.
    /// </summary>
    public sealed unsafe class EventFeed
    {
        private readonly byte[] _prefix;
        private readonly NameTable _names = new();
        private Handle[] _handles = Array.Empty<Handle>();
        private RawEvent[] _raw = new RawEvent[8];
        private MarkerEvent[] _events = new MarkerEvent[8];
        private double? _lastMs;

        /// <summary>For the assets under a prefix, where "" means all and null none.</summary>
        public EventFeed(string? prefix = null) =>
            _prefix = Utf8.Encode(prefix, nameof(prefix)).ToArray();

        /// <summary>Further assets and instances. Change it as you please.</summary>
        public List<Handle> Handles { get; } = new();

        /// <summary>
        /// What has fired since the last call, up to the view's instant. The first call gives what
        /// fires at that very instant, and a view from before the last gives nothing. If it throws,
        /// as after a stall longer than the history, that window is dropped.
        /// </summary>
        public ReadOnlySpan<MarkerEvent> Next(View view)
        {
            _ = view.Id;
            double? fromMs = _lastMs;
            if (view.ServerMs < fromMs) return default;
            _lastMs = view.ServerMs;
            return Since(view, fromMs ?? view.ServerMs, includeFrom: fromMs == null);
        }

        /// <summary>
        /// What fires from just after a server time, up to and with the view's instant, in order.
        /// The span is good until the next call.
        /// </summary>
        public ReadOnlySpan<MarkerEvent> Since(View view, double fromMs, bool includeFrom = false)
        {
            if (_handles.Length < Handles.Count) _handles = new Handle[2 * Handles.Count];
            Handles.CopyTo(_handles);
            Span<Handle> handles = _handles.AsSpan(0, Handles.Count);
            int count = Find(view, handles, fromMs, includeFrom);
            fixed (RawEvent* raw = _raw)
            {
                for (int i = 0; i < count; ++i)
                {
                    _events[i] = new MarkerEvent(
                        _names.Find(raw[i].Name), _names.Find(raw[i].Asset),
                        raw[i].Target >= 0 ? handles[raw[i].Target] : null,
                        raw[i].ServerMs, raw[i].TimeMs);
                }
            }
            handles.Clear();
            return _events.AsSpan(0, count);
        }

        private int Find(View view, ReadOnlySpan<Handle> handles, double fromMs, bool includeFrom)
        {
            fixed (byte* prefix = _prefix)
            fixed (uint* ids = Handle.IdsOf(handles))
            {
                var query = new RawEventQuery
                {
                    FromMs = fromMs,
                    Prefix = prefix,
                    Targets = ids,
                    TargetCount = handles.Length,
                    IncludeFrom = includeFrom ? 1 : 0,
                };
                for (int count; ; (_raw, _events) = (new RawEvent[count], new MarkerEvent[count]))
                {
                    int status;
                    fixed (RawEvent* raw = _raw)
                    {
                        status = Calls.curvecast_get_events(
                            view.Id, &query, raw, _raw.Length, &count);
                    }
                    if (status == Status.ShortBuffer) continue;
                    view.Finish(status);
                    return count;
                }
            }
        }
    }
}
