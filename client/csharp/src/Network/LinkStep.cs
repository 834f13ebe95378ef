using System;
using System.Text;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>What a link wants done.</summary>
    public enum LinkAction
    {
        /// <summary>Nothing until WakeMs, or until something happens to a socket.</summary>
        Wait = 0,
        /// <summary>Open the socket.</summary>
        Open = 1,
        /// <summary>Send the message on it, at once.</summary>
        Send = 2,
        /// <summary>Close it. Whatever you report of it from now on is ignored.</summary>
        Close = 3,
    }

    /// <summary>One thing to do for a link. It is good until the link's next step.</summary>
    public readonly ref struct LinkStep
    {
        private readonly RawStep _step;
        private readonly ReadOnlySpan<byte> _bytes;

        internal LinkStep(RawStep step, ReadOnlySpan<byte> bytes)
        {
            _step = step;
            _bytes = bytes;
        }

        /// <summary>What to do.</summary>
        public LinkAction Action => _step.Action;

        /// <summary>Never 0, and never used twice. At most two are open at once.</summary>
        public uint Socket => _step.Socket;

        /// <summary>With Open: the WebSocket's address.</summary>
        public string Url => Action == LinkAction.Open ? Encoding.UTF8.GetString(_bytes) : "";

        /// <summary>
        /// With Open: whether it carries probes of the time, which may be lost or reordered. The
        /// other socket must be reliable and ordered.
        /// </summary>
        public bool ForProbes => _step.ForProbes != 0;

        /// <summary>With Send: one whole message.</summary>
        public ReadOnlySpan<byte> Message => Action == LinkAction.Send ? _bytes : default;

        /// <summary>With Wait: a time of <see cref="Replica.LocalMs"/>.</summary>
        public double WakeMs => _step.WakeMs;
    }
}
