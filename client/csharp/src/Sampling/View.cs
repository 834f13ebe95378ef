using System;
using System.Collections.Generic;
using Curvecast.Messages;
using Curvecast.Native;

namespace Curvecast
{
    /// <summary>
    /// The catalog at one instant, from <see cref="Replica.At"/>. Later revisions do not alter it,
    /// and it outlives its replica. Many threads may read it at once. Disposing of it ends every
    /// copy of the struct, so do that only when no thread is reading.
    /// </summary>
    public readonly unsafe partial struct View : IDisposable
    {
        private readonly ViewPool.Slot? _slot;
        private readonly long _turn;

        internal View(ViewPool.Slot slot, double serverMs) =>
            (_slot, _turn, ServerMs) = (slot, slot.Turn, serverMs);

        /// <summary>Its instant, in server time.</summary>
        public double ServerMs { get; }

        /// <summary>The revision that it shows.</summary>
        public ulong Revision => ReadStamp().Revision;

        /// <summary>What its clock reads, or "main".</summary>
        public double TimeMs => ReadStamp().TimeMs;

        /// <summary>Whether no revision still on its way can take effect by its instant.</summary>
        public bool Settled => ReadStamp().Settled != 0;

        internal uint Id => _slot != null && _slot.Turn == _turn ? _slot.Id : ThrowEnded();

        /// <summary>Whether the view has the asset, and this version can evaluate it.</summary>
        public bool Has(HandleOrName target)
        {
            NativeObject held = target.Native;
            RawDescription raw;
            int status = Calls.curvecast_describe(Id, held.Id, &raw);
            bool lacks = (StatusCode)status is StatusCode.NotFound or StatusCode.FailedPrecondition;
            Finish(lacks ? Status.Ok : status, held);
            return !lacks;
        }

        /// <summary>Its kind, its dimensions and its extent.</summary>
        public Description Describe(HandleOrName target) => new(Describe(target.Native));

        /// <summary>Hands its memory to the replica's next view.</summary>
        public void Dispose() => _slot?.Return(_turn);

        internal void KeepAlive() => GC.KeepAlive(_slot);

        /// <summary>Ends a call, and so keeps what it used from the finalizer until then.</summary>
        internal void Finish(int status, NativeObject? held = null)
        {
            Status.Check(status);
            GC.KeepAlive(held);
            KeepAlive();
        }

        private List<T> Query<T>(string method, ProtoMessage request, MessageCodec<T> codec)
            where T : ProtoMessage
        {
            byte[] bytes = (request ?? throw new ArgumentNullException(nameof(request))).ToBytes();
            uint id;
            fixed (byte* name = Utf8.Encode(method, nameof(method)), asked = bytes)
                Finish(Calls.curvecast_query(Id, name, asked, bytes.Length, &id));

            using var reply = new NativeObject(id, "reply");
            int count, size;
            Status.Check(Calls.curvecast_count_reply(id, &count));
            var messages = new List<T>(count);
            while (messages.Count < count)
            {
                int status, index = messages.Count;
                fixed (byte* room = bytes)
                    status = Calls.curvecast_read_reply(id, index, room, bytes.Length, &size);
                if (status == Status.ShortBuffer)
                {
                    bytes = new byte[size];
                    continue;
                }
                Status.Check(status);
                messages.Add(codec.FromBytes(bytes.AsSpan(0, size)));
            }
            return messages;
        }

        private RawDescription Describe(NativeObject held)
        {
            RawDescription raw;
            Finish(Calls.curvecast_describe(Id, held.Id, &raw), held);
            return raw;
        }

        private RawStamp ReadStamp()
        {
            RawStamp stamp;
            Finish(Calls.curvecast_get_stamp(Id, &stamp));
            return stamp;
        }

        private uint ThrowEnded() => throw (_slot == null
            ? new InvalidOperationException("This View is empty. Get one from Replica.At.")
            : new ObjectDisposedException(nameof(View)));
    }
}
