using System.Diagnostics;
using System.Net.Http.Json;
using System.Text.Json.Nodes;

namespace Curvecast.Tests;

/// <summary>
/// A curvecast-server on free ports of loopback. What it is asked here does not go through the
/// package, so its answers can be expected values.
/// </summary>
internal sealed class Server : IDisposable
{
    private static readonly HttpClient s_http = new(new SocketsHttpHandler { UseProxy = false });
    private Process? _process;
    private string _grpc = "";

    public string Folder { get; } = Programs.NewFolder();
    public string Url { get; private set; } = "http://127.0.0.1:0";

    /// <summary>It holds Level.Assets, and the examples coaster and platformer.</summary>
    public static async Task<Server> Start()
    {
        var server = new Server();
        try
        {
            await server.Restart();
            IEnumerable<string> assets = Level.Files.Select(
                file => JsonNode.Parse(file)!["assets"]!.ToJsonString()[1..^1]);
            await server.Put(string.Join(",", assets));
            return server;
        }
        catch
        {
            server.Dispose();
            throw;
        }
    }

    /// <summary>Starts it again, with the same store and HTTP port.</summary>
    public async Task Restart(params string[] flags)
    {
        Kill();
        var lines = new System.Collections.Concurrent.ConcurrentQueue<string>();
        string[] ports = ["--listen", "127.0.0.1:0", "--http", new Uri(Url).Authority];
        _process = Programs.Start(Path.Join(Programs.Bin, "curvecast-server"),
            [.. ports, "--store", Path.Join(Folder, "store"), .. flags]);
        _process.OutputDataReceived += (_, line) => lines.Enqueue(line.Data ?? "");
        _process.ErrorDataReceived += (_, line) => lines.Enqueue(line.Data ?? "");
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();

        string? After(string words) => lines.Select(line => line.Split(words))
            .FirstOrDefault(parts => parts.Length > 1)?[1].Split(' ', ',')[0].TrimEnd('/');
        await Eventually(() =>
            _process.HasExited || (After("viewer on ") != null && After("listening on ") != null));
        True(!_process.HasExited, "the server starts: " + string.Join("\n", lines));
        (Url, _grpc) = (After("viewer on ")!, After("listening on ")!);
    }

    public void Kill()
    {
        _process?.Kill();
        _process?.WaitForExit();
        _process?.Dispose();
        _process = null;
    }

    public void Dispose() => Kill();

    public async Task<JsonNode> Call(string method, string json)
    {
        using var body = new StringContent(json, null, "application/json");
        using var request = new HttpRequestMessage(HttpMethod.Post, $"{Url}/v1/{method}");
        (request.Content, request.Headers.ConnectionClose) = (body, true);
        using HttpResponseMessage response = await s_http.SendAsync(request);
        JsonNode reply = (await response.Content.ReadFromJsonAsync<JsonNode>())!;
        True(response.IsSuccessStatusCode, $"{method} succeeds: {reply}");
        return reply;
    }

    /// <summary>Publishes with no lead. The fields are those of a PublishRequest.</summary>
    public async Task<(ulong Revision, double EffectMs)> Publish(string fields)
    {
        JsonNode reply = await Call("Publish", $$"""{"lead_ms": 0, {{fields}}}""");
        return (ulong.Parse((string)reply["stamp"]!["revision"]!, null),
            (double)reply["effect_ms"]!);
    }

    public Task<(ulong Revision, double EffectMs)> Put(string assets) =>
        Publish($"\"puts\": [{assets}]");

    /// <summary>Every column of an asset at an instant.</summary>
    public Task<Answer> Now(string name, double serverMs, string clock = "") => Sample(name,
        "\"now\": true", $$"""{"server_ms": {{serverMs}}, "clock": "{{clock}}"}""");

    /// <summary>Every column of an asset at some distances or times.</summary>
    public Task<Answer> At(string name, params double[] at) =>
        Sample(name, $"\"at\": [{string.Join(",", at)}]", "{}");

    public async Task<byte[]> Export()
    {
        string file = Path.Join(Folder, "game.pack");
        await Programs.Run(Path.Join(Programs.Bin, "curvecast"),
            ["export", "--output", file, "--server", _grpc]);
        return await File.ReadAllBytesAsync(file);
    }

    public Task<Replica> Connect() => Replica.ConnectAsync(new() { Url = Url }, Patience);

    private async Task<Answer> Sample(string name, string where, string moment)
    {
        JsonNode reply = await Call("Sample", $$"""
            {"queries": [{"target": {"name": "{{name}}"}, {{where}}, "all_columns": true}],
             "moment": {{moment}}}
            """);
        JsonNode result = reply["results"]![0]!;
        return new Answer(result["samples"] ?? throw new CheckFailedException(result.ToString()));
    }
}

/// <summary>Columns of numbers in the server's JSON.</summary>
internal sealed class Answer(JsonNode json)
{
    public double[] this[string column] => [.. json[column]!.AsArray().Select(n => (double)n!)];

    public float[] Rounded(string column) => Array.ConvertAll(this[column], n => (float)n);
}
