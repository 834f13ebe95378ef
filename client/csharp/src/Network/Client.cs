using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Curvecast.Messages;
using Curvecast.Network;

namespace Curvecast
{
    /// <summary>
    /// Makes any call of the server, over its HTTP port. Any thread may use it. With several nodes,
    /// it stays with one until that is unavailable, and then tries each of the others once.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private readonly HttpNode[] _nodes;
        private readonly CancellationTokenSource _disposing = new();
        private readonly object _seeing = new();
        private ulong _seen;
        private volatile int _node;

        /// <summary>For a server that needs no token.</summary>
        public Client(string url) : this(new ServerOptions { Url = url }) { }

        /// <summary>It connects with its first call.</summary>
        public Client(ServerOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            string[] urls = (options.Url ?? "").Split(
                ", \t\r\n".ToCharArray(), StringSplitOptions.RemoveEmptyEntries);
            if (urls.Length == 0) urls = new[] { new ServerOptions().Url };
            var trust = new Trust(options);
            _nodes = Array.ConvertAll(urls, url => new HttpNode(url, options.Token, trust));
        }

        /// <summary>
        /// How long a node has to begin its reply, by default 100 seconds. Then the call goes to
        /// the next node, or is DeadlineExceeded.
        /// </summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(100);

        /// <summary>Cancels the calls that are under way.</summary>
        public void Dispose()
        {
            _disposing.Cancel();
            foreach (HttpNode node in _nodes) node.Dispose();
        }

        private async Task<T> Call<T>(string method, ProtoMessage request, MessageCodec<T> codec,
            CancellationToken cancellation) where T : ProtoMessage
        {
            T? reply = null;
            // Reading to the end lets the connection be used again.
            IAsyncEnumerable<T> replies = Stream(method, request, codec, cancellation);
            await foreach (T one in replies.ConfigureAwait(false)) reply = one;
            return reply ?? throw new CurvecastException(StatusCode.Unknown, "the reply is empty");
        }

        private async IAsyncEnumerable<T> Stream<T>(string method, ProtoMessage request,
            MessageCodec<T> codec, [EnumeratorCancellation] CancellationToken cancellation)
            where T : ProtoMessage
        {
            if (request == null) throw new ArgumentNullException(nameof(request));
            if (_disposing.IsCancellationRequested)
                throw new ObjectDisposedException(nameof(Client));
            string json = SafeToRepeat(request).ToJson();
            for (int tries = 1, node = _node; ; ++tries, _node = node = (node + 1) % _nodes.Length)
            {
                using var ended =
                    CancellationTokenSource.CreateLinkedTokenSource(cancellation, _disposing.Token);
                ended.CancelAfter(Timeout);
                using HttpReply? reply = await TrySendAsync(node, method, json,
                    isLast: tries == _nodes.Length, ended.Token, cancellation)
                    .ConfigureAwait(false);
                if (reply == null) continue;
                ended.CancelAfter(System.Threading.Timeout.InfiniteTimeSpan);
                while (await ReadAsync(reply, codec).ConfigureAwait(false) is { } message)
                {
                    lock (_seeing) _seen = Math.Max(_seen, message.StampedRevision);
                    yield return message;
                }
                yield break;
            }
        }

        private async Task<T?> ReadAsync<T>(HttpReply reply, MessageCodec<T> codec)
            where T : ProtoMessage
        {
            try
            {
                return await reply.ReadAsync(codec).ConfigureAwait(false);
            }
            catch (CurvecastException e) when (e.Code == StatusCode.DataLoss)
            {
                ForgetSeen();
                throw;
            }
        }

        // The store has lost what was seen. That is reported once, and then calls carry on.
        private void ForgetSeen()
        {
            lock (_seeing) _seen = 0;
        }

        // Null if the next node is to be tried.
        private async Task<HttpReply?> TrySendAsync(int node, string method, string json,
            bool isLast, CancellationToken ended, CancellationToken cancellation)
        {
            // A lone node is never behind, but may have been given a new store.
            ulong seen;
            lock (_seeing) seen = _nodes.Length > 1 ? _seen : 0;
            try
            {
                return await _nodes[node].SendAsync(method, json, seen, ended)
                    .ConfigureAwait(false);
            }
            catch (CurvecastException e) when (e.Code == StatusCode.Unavailable && !isLast)
            {
                return null;
            }
            catch (CurvecastException e) when (e.Code == StatusCode.DataLoss)
            {
                ForgetSeen();
                throw;
            }
            catch (OperationCanceledException e)
                when (!cancellation.IsCancellationRequested && !_disposing.IsCancellationRequested)
            {
                if (!isLast) return null;
                throw new CurvecastException(StatusCode.DeadlineExceeded,
                    $"{method}: no reply within {(long)Timeout.TotalMilliseconds} ms", e);
            }
        }

        // With an id, a publish that goes to two nodes lands at most once.
        private ProtoMessage SafeToRepeat(ProtoMessage request)
        {
            if (_nodes.Length == 1 || request is not V1.PublishRequest publish) return request;
            return string.IsNullOrEmpty(publish.RequestId) ? publish.WithNewRequestId() : publish;
        }
    }
}
