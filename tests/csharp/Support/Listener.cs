using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Curvecast.Tests;

/// <summary>A free port of loopback, which hands each HTTP request's head to a function.</summary>
internal sealed class Listener : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly CancellationTokenSource _stopping = new();

    public Listener(Func<string, NetworkStream, CancellationToken, Task> serve)
    {
        _listener.Start();
        Url = $"http://{_listener.LocalEndpoint}";
        _ = Task.Run(async () =>
        {
            while (true) _ = Serve(await _listener.AcceptSocketAsync(_stopping.Token), serve);
        });
    }

    public string Url { get; }

    /// <summary>Answers every request alike. `heard` gets its head and its body.</summary>
    public static Listener Answering(int status, string body, Action<string>? heard = null) =>
        new(async (head, stream, stopping) =>
        {
            var request = new byte[int.Parse(Header(head, "Content-Length") ?? "0", null)];
            await stream.ReadExactlyAsync(request, stopping);
            heard?.Invoke(head + Encoding.UTF8.GetString(request));
            await stream.WriteAsync(Encoding.UTF8.GetBytes(
                $"HTTP/1.1 {status} So\r\nConnection: close\r\n\r\n{body}"), stopping);
        });

    public static string? Header(string head, string name) => head.Split("\r\n")
        .FirstOrDefault(line => line.StartsWith(name + ": ", StringComparison.OrdinalIgnoreCase))
        ?[(name.Length + 2)..];

    /// <summary>
    /// Drops each connection from now on, as a dead node does, but keeps the port.
    /// </summary>
    public bool Dead { get; set; }

    public void Dispose()
    {
        _stopping.Cancel();
        _listener.Dispose();
    }

    private async Task Serve(Socket socket,
        Func<string, NetworkStream, CancellationToken, Task> serve)
    {
        socket.NoDelay = true;
        await using var stream = new NetworkStream(socket, ownsSocket: true);
        string head = "";
        for (var next = new byte[1]; !head.EndsWith("\r\n\r\n", StringComparison.Ordinal);)
        {
            await stream.ReadExactlyAsync(next, _stopping.Token);
            head += (char)next[0];
        }
        if (!Dead) await serve(head, stream, _stopping.Token);
    }
}
