using System;
using System.Runtime.InteropServices;

namespace Curvecast.Native
{
    /// <summary>Owns a handle of the runtime, and destroys it when disposed or collected.</summary>
    internal sealed class NativeObject : SafeHandle
    {
        private readonly string _owner;
        private readonly long _pressure;
        private volatile bool _disposed;

        /// <param name="id">The handle.</param>
        /// <param name="owner">The public type to name in an ObjectDisposedException.</param>
        /// <param name="pressure">Native bytes to tell the collector of, or 0.</param>
        public NativeObject(uint id, string owner, long pressure = 0)
            : base(IntPtr.Zero, ownsHandle: true)
        {
            (_owner, _pressure) = (owner, pressure);
            SetHandle((IntPtr)(int)id);
            if (pressure > 0) GC.AddMemoryPressure(pressure);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>For one thread at a time. Keep this alive until the call returns.</summary>
        public uint Id => _disposed ? ThrowDisposed() : (uint)(int)handle;

        /// <summary>The handle, which no other thread can destroy until the loan ends.</summary>
        public Loan Borrow()
        {
            uint id = Id;
            bool added = false;
            DangerousAddRef(ref added);
            return new Loan(this, id);
        }

        protected override void Dispose(bool disposing)
        {
            _disposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            if (_pressure > 0) GC.RemoveMemoryPressure(_pressure);
            return Calls.curvecast_destroy((uint)(int)handle) == Status.Ok;
        }

        private uint ThrowDisposed() => throw new ObjectDisposedException(_owner);

        public readonly ref struct Loan
        {
            private readonly NativeObject _lender;

            public Loan(NativeObject lender, uint id) => (_lender, Id) = (lender, id);

            public uint Id { get; }

            public void Dispose() => _lender.DangerousRelease();
        }
    }
}
