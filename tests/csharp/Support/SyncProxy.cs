using System.Buffers.Binary;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;

namespace Curvecast.Tests;

/// <summary>Passes on /v1/sync, and lets a test hold or change what the server sends.</summary>
internal sealed class SyncProxy : IDisposable
{
    private readonly Listener _listener;
    private readonly Uri _server;
    private readonly Func<byte[], Task<byte[]>> _rewrite;
    private int _sockets;

    public SyncProxy(Server server, Func<byte[], Task<byte[]>>? rewrite = null)
    {
        _server = new Uri($"ws://{new Uri(server.Url).Authority}/v1/sync");
        _rewrite = rewrite ?? Task.FromResult;
        _listener = new Listener(Serve);
    }

    public string Url => _listener.Url;

    /// <summary>How many are open.</summary>
    public int Sockets => Volatile.Read(ref _sockets);

    /// <summary>Drops its sockets at their next message, and all later ones.</summary>
    public void Die() => _listener.Dead = true;

    public void Dispose() => _listener.Dispose();

    /// <summary>Adds fields to a SyncResponse's `watch`, and seals it again.</summary>
    public static byte[] WithWatchFields(byte[] message, params byte[] fields)
    {
        const byte WatchTag = 0x0a, ChecksumTag = 0x7d;
        byte[] body = [.. message[..^5], WatchTag, (byte)fields.Length, .. fields];
        uint crc = ~0u;
        foreach (byte next in body)
        {
            crc ^= next;
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
        }
        byte[] result = [.. body, ChecksumTag, 0, 0, 0, 0];
        BinaryPrimitives.WriteUInt32LittleEndian(result.AsSpan(^4), ~crc);
        return result;
    }

    private async Task Serve(string head, NetworkStream stream, CancellationToken stopping)
    {
        string key = Listener.Header(head, "Sec-WebSocket-Key") +
            "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
#pragma warning disable CA5350 // The handshake is defined with SHA-1.
        string accept = Convert.ToBase64String(SHA1.HashData(Encoding.ASCII.GetBytes(key)));
#pragma warning restore CA5350
        await stream.WriteAsync(Encoding.ASCII.GetBytes("HTTP/1.1 101 Switching Protocols\r\n" +
            $"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"),
            stopping);
        using var player = WebSocket.CreateFromStream(stream, new() { IsServer = true });
        using var server = new ClientWebSocket { Options = { Proxy = null } };
        await server.ConnectAsync(_server, stopping);
        Interlocked.Increment(ref _sockets);
        await Task.WhenAny(Copy(player, server, Task.FromResult, stopping),
            Copy(server, player, _rewrite, stopping));
        Interlocked.Decrement(ref _sockets);
    }

    private async Task Copy(
        WebSocket from, WebSocket to, Func<byte[], Task<byte[]>> rewrite,
            CancellationToken stopping)
    {
        var buffer = new byte[1 << 16];
        for (var message = new MemoryStream(); ;)
        {
            WebSocketReceiveResult part = await from.ReceiveAsync(buffer, stopping);
            if (part.MessageType == WebSocketMessageType.Close || _listener.Dead) return;
            message.Write(buffer, 0, part.Count);
            if (!part.EndOfMessage) continue;
            byte[] changed = await rewrite(message.ToArray());
            await to.SendAsync(changed, WebSocketMessageType.Binary, true, stopping);
            message.SetLength(0);
        }
    }
}
