using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// The far end of one socket of a player's <see cref="Link"/>. It passes on server time and all
    /// that its replica follows, and checks no token. If a call throws a CurvecastException, close
    /// the socket: the player's link opens another. For one thread at a time.
    /// </summary>
    public sealed unsafe class Relay : IDisposable
    {
        private readonly NativeObject _native;
        private readonly Replica _source;
        private byte[] _buffer = new byte[256];

        internal Relay(NativeObject native, Replica source) =>
            (_native, _source) = (native, source);

        /// <summary>Takes one message from the player.</summary>
        public void Received(ReadOnlySpan<byte> message)
        {
            using NativeObject.Loan relay = _native.Borrow();
            fixed (byte* bytes = message)
            {
                Status.Check(Calls.curvecast_relay_received(
                    relay.Id, bytes, message.Length, _source.LocalMs));
            }
        }

        /// <summary>
        /// The next message to send at once, which is good until the next call. Call it until it is
        /// false after each message from the player, and on each tick.
        /// </summary>
        public bool TryTakeMessage(out ReadOnlySpan<byte> message)
        {
            using NativeObject.Loan relay = _native.Borrow();
            for (int size; ; _buffer = new byte[Math.Max(size, 2 * _buffer.Length)])
            {
                int status;
                fixed (byte* buffer = _buffer)
                {
                    status = Calls.curvecast_relay_next(
                        relay.Id, _source.LocalMs, buffer, _buffer.Length, &size);
                }
                if (status == Status.ShortBuffer) continue;
                Status.Check(status);
                message = _buffer.AsSpan(0, size);
                return size > 0;
            }
        }

        /// <summary>Frees what was waiting for the player.</summary>
        public void Dispose() => _native.Dispose();
    }
}
