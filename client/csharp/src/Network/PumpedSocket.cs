using System;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Curvecast.Network
{
    /// <summary>
    /// One WebSocket of a link. A thread of its own reports to the link, so that a compile holds up
    /// neither the other socket nor a thread of the pool.
    /// </summary>
    internal sealed class PumpedSocket : IDisposable
    {
        private const int MostMessageBytes = 256 << 20;
        private const int KeptBufferBytes = 64 << 10;
        private readonly ClientWebSocket _socket = new();
        private readonly CancellationTokenSource _closing = new();
        private readonly Link _link;
        private readonly uint _id;
        private readonly Action _wakePump;
        private byte[] _buffer = new byte[4096];
        private Task _sending = Task.CompletedTask;
        private volatile bool _hasEnded;

        public PumpedSocket(Link link, LinkStep open, Trust trust, string token, Action wakePump)
        {
            (_link, _id, _wakePump) = (link, open.Socket, wakePump);
            if (token.Length > 0)
                _socket.Options.SetRequestHeader("Authorization", "Bearer " + token);
            string url = open.Url;
            string name = open.ForProbes ? "Curvecast probes" : "Curvecast watch";
            new Thread(() => Run(url, trust)) { Name = name, IsBackground = true }.Start();
        }

        public bool HasEnded => _hasEnded;

        /// <summary>Never waits. For one thread.</summary>
        public void Send(byte[] message) => _sending = SendAfter(_sending, message);

        public void Dispose()
        {
            _closing.Cancel();
            _socket.Dispose();
        }

        private void Run(string url, Trust trust)
        {
            string? reason = null;
            try
            {
                var address = new Uri(url);
                trust.Apply(_socket.Options, address);
                // The link notices silence itself.
                _socket.Options.KeepAliveInterval = TimeSpan.Zero;
                _socket.ConnectAsync(address, _closing.Token).GetAwaiter().GetResult();
                _link.Opened(_id);
                _wakePump();
                while (ReceiveAsync().GetAwaiter().GetResult() is (int size, double arrivedMs))
                {
                    _link.Received(_id, _buffer.AsSpan(0, size), arrivedMs);
                    _wakePump();
                    if (_buffer.Length > KeptBufferBytes) _buffer = new byte[KeptBufferBytes];
                }
                reason = _socket.CloseStatusDescription;
            }
            catch (Exception e)
            {
                reason = e.GetBaseException().Message;
            }
            ReportClosed(reason);
        }

        private void ReportClosed(string? reason)
        {
            try
            {
                _link.Closed(_id, reason);
            }
            catch (Exception e) when (e is ObjectDisposedException or CurvecastException)
            {
                // The replica is gone, or else its link will notice the silence.
            }
            _hasEnded = true;
            _wakePump();
        }

        // Null once the server has closed. The time is read here, before the thread is woken.
        private async Task<(int Size, double ArrivedMs)?> ReceiveAsync()
        {
            for (int size = 0; ;)
            {
                if (size == MostMessageBytes) throw new IOException("a message is over 256 MiB");
                if (size == _buffer.Length) Array.Resize(ref _buffer, 2 * size);
                ValueWebSocketReceiveResult part = await _socket
                    .ReceiveAsync(_buffer.AsMemory(size), CancellationToken.None)
                    .ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) return null;
                size += part.Count;
                if (part.EndOfMessage) return (size, _link.LocalMs);
            }
        }

        private async Task SendAfter(Task earlier, ReadOnlyMemory<byte> message)
        {
            await earlier.ConfigureAwait(false);
            try
            {
                await _socket
                    .SendAsync(message, WebSocketMessageType.Binary, true, CancellationToken.None)
                    .ConfigureAwait(false);
            }
            catch (Exception)
            {
                // The receiving thread reports it, after the server's last message, which says why.
            }
        }
    }
}
