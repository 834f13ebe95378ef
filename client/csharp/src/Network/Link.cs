using System;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// Says which sockets to open and what to send, and is told what happens to them. A socket is a
    /// binary WebSocket, or any channel of your own that keeps messages whole. One thread at a time
    /// may call <see cref="Step"/>, and any may call the rest.
    /// </summary>
    public sealed unsafe class Link
    {
        private readonly NativeObject _replica;
        private readonly Func<double> _localMs;
        private byte[] _buffer = new byte[256];

        internal Link(NativeObject replica, Func<double> localMs) =>
            (_replica, _localMs) = (replica, localMs);

        internal double LocalMs => _localMs();

        /// <summary>
        /// The next thing to do. Call it until it says Wait, and after each report.
        /// </summary>
        public LinkStep Step()
        {
            using NativeObject.Loan replica = _replica.Borrow();
            for (RawStep step; ; _buffer = new byte[2 * step.Size])
            {
                int status;
                fixed (byte* buffer = _buffer)
                {
                    status = Calls.curvecast_link_step(
                        replica.Id, LocalMs, buffer, _buffer.Length, &step);
                }
                if (status == Status.ShortBuffer) continue;
                Status.Check(status);
                return new LinkStep(step, _buffer.AsSpan(0, step.Size));
            }
        }

        /// <summary>Reports that a socket is open.</summary>
        public void Opened(uint socket)
        {
            using NativeObject.Loan replica = _replica.Borrow();
            Status.Check(Calls.curvecast_link_opened(replica.Id, socket, LocalMs));
        }

        /// <summary>Takes one message. Unless the link is spread, this compiles it.</summary>
        /// <param name="socket">Where it came from.</param>
        /// <param name="message">The whole of it.</param>
        /// <param name="arrivedMs">
        /// <see cref="Replica.LocalMs"/> when it arrived, if that was earlier. Any delay becomes
        /// error in the clock.
        /// </param>
        /// <returns>False if it was damaged or out of turn. The link recovers by itself.</returns>
        public bool Received(uint socket, ReadOnlySpan<byte> message, double? arrivedMs = null)
        {
            double localMs = arrivedMs ?? LocalMs;
            using NativeObject.Loan replica = _replica.Borrow();
            int status;
            fixed (byte* bytes = message)
            {
                status = Calls.curvecast_link_received(
                    replica.Id, socket, bytes, message.Length, localMs);
            }
            if (status == (int)StatusCode.DataLoss) return false;
            Status.Check(status);
            return true;
        }

        /// <summary>Reports that a socket has closed, or could not be opened.</summary>
        public void Closed(uint socket, string? reason = null)
        {
            using NativeObject.Loan replica = _replica.Borrow();
            // A reason may be a peer's text, and must not keep the report from being made.
            fixed (byte* text = System.Text.Encoding.UTF8.GetBytes(reason + "\0"))
                Status.Check(Calls.curvecast_link_closed(replica.Id, socket, text, LocalMs));
        }

        /// <summary>For a spread link: does about a millisecond of compiling.</summary>
        /// <returns>Whether any is left.</returns>
        public bool Work()
        {
            using NativeObject.Loan replica = _replica.Borrow();
            int more;
            Status.Check(Calls.curvecast_work(replica.Id, LocalMs, &more));
            return more != 0;
        }
    }
}
