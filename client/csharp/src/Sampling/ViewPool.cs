using System;
using System.Collections.Generic;
using System.Threading;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>A replica's spare native views. One that never comes back is collected.</summary>
    internal sealed class ViewPool : IDisposable
    {
        private const int MostSpare = 256;
        // Otherwise a game that drops a view on each tick could run out of handles before the
        // collector saw a reason to run.
        private const long NativeBytes = 1024;
        // The last in is the first out, so a tick gets the views that its handles are bound to.
        private readonly Stack<Slot> _spare = new();
        private bool _disposed;

        public unsafe Slot Take()
        {
            lock (_spare)
            {
                if (_spare.TryPop(out Slot? slot)) return slot;
            }
            uint id;
            Status.Check(Calls.curvecast_create_view(&id));
            return new Slot(this, new NativeObject(id, nameof(View), NativeBytes));
        }

        public void Dispose()
        {
            lock (_spare)
            {
                _disposed = true;
                while (_spare.TryPop(out Slot? slot)) slot.Native.Dispose();
            }
        }

        private void Put(Slot slot)
        {
            lock (_spare)
            {
                if (_disposed || _spare.Count == MostSpare) slot.Native.Dispose();
                else _spare.Push(slot);
            }
        }

        public sealed class Slot
        {
            private readonly ViewPool _pool;
            private long _turn;

            public Slot(ViewPool pool, NativeObject native) =>
                (_pool, Native, Id) = (pool, native, native.Id);

            public NativeObject Native { get; }
            public uint Id { get; }

            /// <summary>
            /// Goes up with each return, which tells a stale View from a live one.
            /// </summary>
            public long Turn => _turn;

            public void Return(long turn)
            {
                if (Interlocked.CompareExchange(ref _turn, turn + 1, turn) == turn) _pool.Put(this);
            }
        }
    }
}
