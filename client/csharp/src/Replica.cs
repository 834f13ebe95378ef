using System;
using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;
using Curvecast.Native;
using Curvecast.Network;

namespace Curvecast
{
    /// <summary>
    /// A local copy of a server's assets and time, or of a pack's. Any thread may use it, and only
    /// the methods that return a task wait for the network.
    /// </summary>
    public sealed class Replica : IDisposable
    {
        private static readonly TimeSpan s_defaultTimeout = TimeSpan.FromSeconds(10);
        private readonly NativeObject _native;
        private readonly Func<double> _localMs;
        private readonly ViewPool _views = new();
        private readonly object _takingUpdate = new();
        private Link? _link;
        private LinkPump? _pump;

        private Replica(NativeObject native, Func<double> localMs) =>
            (_native, _localMs) = (native, localMs);

        /// <summary>Stops the threads of one that was dropped. They do not refer to it.</summary>
        ~Replica() => _pump?.Dispose();

        /// <summary>Server time now. Unavailable until the replica has heard the time.</summary>
        public double NowMs => Time.ServerMs;

        /// <summary>Server time now, with its error.</summary>
        public unsafe ServerTime Time
        {
            get
            {
                using NativeObject.Loan replica = _native.Borrow();
                ServerTime time;
                Status.Check(Calls.curvecast_get_time(replica.Id, _localMs(), &time));
                return time;
            }
        }

        /// <summary>The steady clock from which it works out server time.</summary>
        public double LocalMs => _localMs();

        /// <summary>How it is doing.</summary>
        public unsafe ReplicaState State
        {
            get
            {
                using NativeObject.Loan replica = _native.Borrow();
                ReplicaState state;
                Status.Check(Calls.curvecast_get_state(replica.Id, &state));
                return state;
            }
        }

        /// <summary>Why it is not connected. Null if it is, and for a pack.</summary>
        public CurvecastException? ConnectionError
        {
            get
            {
                using NativeObject.Loan replica = _native.Borrow();
                int status = Calls.curvecast_check_connection(replica.Id);
                return status == Status.Ok ? null : Status.Failure(status);
            }
        }

        /// <summary>The link of a replica from <see cref="OpenLink"/>, for you to pump.</summary>
        public Link Link => _link ??
            throw new InvalidOperationException("Only a replica from OpenLink has a link to pump.");

        /// <summary>Follows these folders or assets, and waits until it is ready.</summary>
        public static Task<Replica> ConnectAsync(string url, params string[] prefixes)
        {
            var options = new ReplicaOptions { Url = url };
            options.Prefixes.AddRange(prefixes);
            return ConnectAsync(options);
        }

        /// <summary>Does <see cref="Start"/> and <see cref="WaitUntilReadyAsync"/>.</summary>
        public static async Task<Replica> ConnectAsync(ReplicaOptions options,
            TimeSpan? timeout = null, CancellationToken cancellationToken = default)
        {
            Replica replica = Start(options);
            try
            {
                await replica.WaitUntilReadyAsync(timeout, cancellationToken).ConfigureAwait(false);
                return replica;
            }
            catch
            {
                replica.Dispose();
                throw;
            }
        }

        /// <summary>
        /// Follows a server on threads of its own, reconnects, and moves to another node if one
        /// fails. It returns at once, and keeps trying until it is disposed.
        /// </summary>
        public static Replica Start(ReplicaOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            // ClientWebSocket follows redirects, and drops only a header on the way. So the runtime
            // checks the token, but does not get it for its messages.
            options.OpenLink(spread: false).Dispose();
            var replica = new Replica(
                options.OpenLink(spread: false, withToken: false), Calls.curvecast_local_ms);
            var link = new Link(replica._native, replica._localMs);
            replica._pump = new LinkPump(link, new Trust(options), options.Token?.Trim() ?? "");
            return replica;
        }

        /// <summary>A replica whose sockets are yours: pump its <see cref="Link"/>.</summary>
        /// <param name="options">Its certificates are not used.</param>
        /// <param name="spread">Leaves all compiling to <see cref="Link.Work"/>.</param>
        /// <param name="localMs">A steady clock in milliseconds. Null means the system's.</param>
        public static Replica OpenLink(
            ReplicaOptions options, bool spread = false, Func<double>? localMs = null)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            var replica =
                new Replica(options.OpenLink(spread), localMs ?? Calls.curvecast_local_ms);
            replica._link = new Link(replica._native, replica._localMs);
            return replica;
        }

        /// <summary>A replica with no server. Its time runs on from the pack's start.</summary>
        /// <param name="pack">What `curvecast export` wrote. The bytes are not kept.</param>
        /// <param name="localMs">A clock in milliseconds. Null means the system's.</param>
        public static unsafe Replica OpenPack(ReadOnlySpan<byte> pack, Func<double>? localMs = null)
        {
            NativeRuntime.Load();
            localMs ??= Calls.curvecast_local_ms;
            uint id;
            fixed (byte* bytes = pack)
                Status.Check(Calls.curvecast_open_pack(bytes, pack.Length, localMs(), &id));
            return new Replica(new NativeObject(id, nameof(Replica)), localMs);
        }

        /// <summary>
        /// Waits until it has the catalog and the time. Fails with the reason once the timeout
        /// passes, by default 10 seconds, and at once if the server refuses the token or options.
        /// </summary>
        public async Task WaitUntilReadyAsync(
            TimeSpan? timeout = null, CancellationToken cancellationToken = default)
        {
            TimeSpan limit = timeout ?? s_defaultTimeout;
            var waited = Stopwatch.StartNew();
            for (ReplicaState state; !(state = State).Ready;)
            {
                if (state.Refused || (limit != Timeout.InfiniteTimeSpan && waited.Elapsed >= limit))
                {
                    throw ConnectionError ?? new CurvecastException(
                        StatusCode.Unavailable, "the catalog or the time is still on its way");
                }
                await Task.Delay(5, cancellationToken).ConfigureAwait(false);
            }
        }

        /// <summary>
        /// The catalog at an instant, up to the history's length in the past. Dispose of the view,
        /// and the next one allocates nothing.
        /// </summary>
        /// <param name="serverMs">The instant, in server time.</param>
        /// <param name="clock">Plays every asset by this clock, such as a match's.</param>
        /// <param name="pinned">A view whose assets to show, with the live clocks.</param>
        public unsafe View At(double serverMs, string? clock = null, View? pinned = null)
        {
            using NativeObject.Loan replica = _native.Borrow();
            uint pinnedId = pinned?.Id ?? 0;
            Span<byte> room = clock == null ? default : stackalloc byte[Utf8.NameBytes];
            fixed (byte* name = Utf8.Encode(clock, nameof(clock), room))
            {
                var view = new View(_views.Take(), serverMs);
                int status =
                    Calls.curvecast_set_view(view.Id, replica.Id, serverMs, name, pinnedId);
                pinned?.KeepAlive();
                if (status == Status.Ok) return view;
                using (view) throw Status.Failure(status);
            }
        }

        /// <summary>Takes the oldest update that is waiting, if there is one.</summary>
        public unsafe bool TryTakeUpdate([NotNullWhen(true)] out ReplicaUpdate? update)
        {
            using NativeObject.Loan replica = _native.Borrow();
            lock (_takingUpdate)
            {
                RawUpdate raw;
                Status.Check(Calls.curvecast_next_update(replica.Id, &raw));
                update = raw.Found != 0 ? new ReplicaUpdate(raw) : null;
                return update != null;
            }
        }

        /// <summary>Changes or makes a pack's clock. A server's are changed by a publish.</summary>
        /// <param name="clock">Its name.</param>
        /// <param name="paused">True pauses it, and false resumes it.</param>
        /// <param name="seekMs">What it will read.</param>
        /// <param name="rate">From 0 to 1e6.</param>
        /// <param name="serverMs">When the change takes effect. Null means now.</param>
        public unsafe void SetClock(string clock = "main", bool? paused = null,
            double? seekMs = null, double? rate = null, double? serverMs = null)
        {
            using NativeObject.Loan replica = _native.Borrow();
            fixed (byte* name = Utf8.Encode(clock, nameof(clock)))
            {
                var change = new RawClockChange { Clock = name };
                (change.SeekMs, change.Rate) = (seekMs ?? 0, rate ?? 0);
                if (paused is { } pause)
                    change.What |= pause ? RawClockChange.Pause : RawClockChange.Resume;
                if (seekMs != null) change.What |= RawClockChange.Seek;
                if (rate != null) change.What |= RawClockChange.SetRate;
                Status.Check(Calls.curvecast_set_clock(replica.Id, &change, serverMs ?? NowMs));
            }
        }

        /// <summary>Stands in for the server, for one socket of a player's link.</summary>
        public unsafe Relay OpenRelay()
        {
            using NativeObject.Loan replica = _native.Borrow();
            uint id;
            Status.Check(Calls.curvecast_open_relay(replica.Id, &id));
            return new Relay(new NativeObject(id, nameof(Relay)), this);
        }

        /// <summary>Closes its sockets, without waiting. Its views stay usable.</summary>
        public void Dispose()
        {
            _pump?.Dispose();
            _native.Dispose();
            _views.Dispose();
            GC.SuppressFinalize(this);
        }
    }
}
