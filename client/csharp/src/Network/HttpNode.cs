using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Threading;
using System.Threading.Tasks;
using Curvecast.Native;

namespace Curvecast.Network
{
    /// <summary>The HTTP port of one node.</summary>
    internal sealed class HttpNode : IDisposable
    {
        private readonly HttpClient _http;
        private readonly string _url;

        public HttpNode(string url, string? token, Trust trust)
        {
            Uri address = ReadUrl(url);
            _url = address.AbsoluteUri.TrimEnd('/');
            token = token?.Trim() ?? "";
            if (token.Any(letter => letter is <= ' ' or > '~'))
                throw Invalid("token: must be ASCII, with no spaces");
            var handler = new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false };
            trust.Apply(handler, address);
            _http = new HttpClient(handler) { Timeout = Timeout.InfiniteTimeSpan };
            if (token.Length > 0) _http.DefaultRequestHeaders.Authorization = new("Bearer", token);
        }

        /// <summary>Returns once the head of a successful reply has come.</summary>
        /// <param name="method">Its name in service.proto.</param>
        /// <param name="json">The request.</param>
        /// <param name="seen">A revision that the node must catch up with first, or 0.</param>
        /// <param name="cancellation">Ends the call, and the reading of its reply.</param>
        public async Task<HttpReply> SendAsync(
            string method, string json, ulong seen, CancellationToken cancellation)
        {
            using HttpRequestMessage request = RequestFor(method, json);
            if (seen != 0)
                request.Headers.Add("Curvecast-Seen", seen.ToString(CultureInfo.InvariantCulture));
            HttpResponseMessage? response = null;
            try
            {
                response = await _http
                    .SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancellation)
                    .ConfigureAwait(false);
                Stream body = await response.Content.ReadAsStreamAsync().ConfigureAwait(false);
                var reply = new HttpReply(_url, response, body, cancellation);
                if (response.IsSuccessStatusCode) return reply;
                using (reply) throw await reply.ReadFailureAsync().ConfigureAwait(false);
            }
            catch (Exception e) when (e is HttpRequestException or IOException or WebException)
            {
                response?.Dispose();
                cancellation.ThrowIfCancellationRequested();
                throw new CurvecastException(StatusCode.Unavailable,
                    $"cannot reach {_url}: {e.GetBaseException().Message}", e);
            }
        }

        public void Dispose() => _http.Dispose();

        private HttpRequestMessage RequestFor(string method, string json)
        {
            string url = $"{_url}/v1/{method}";
            if (method == "Watch")
                return new(HttpMethod.Get, $"{url}?request={Uri.EscapeDataString(json)}");
            var content = new ByteArrayContent(Utf8.Strict.GetBytes(json));
            content.Headers.ContentType = new MediaTypeHeaderValue("application/json");
            return new(HttpMethod.Post, url) { Content = content };
        }

        // It takes what a replica takes. No error repeats the URL, in case it holds a secret.
        private static Uri ReadUrl(string url)
        {
            if (!Uri.TryCreate(url.Contains("://") ? url : "http://" + url, UriKind.Absolute,
                    out Uri? given) || given.Scheme is not ("http" or "https" or "ws" or "wss"))
            {
                throw Invalid("url: must be an address such as http://127.0.0.1:7421");
            }
            if (given.UserInfo.Length > 0 || given.Query.Length > 0)
                throw Invalid("url: must have no user and no query; a token has its own option");
            const string SyncPath = "/v1/sync";
            string path = given.AbsolutePath.TrimEnd('/');
            if (path.EndsWith(SyncPath, StringComparison.Ordinal)) path = path[..^SyncPath.Length];
            string scheme = given.Scheme is "https" or "wss" ? "https" : "http";
            return new Uri($"{scheme}://{given.Authority}{path}");
        }

        private static CurvecastException Invalid(string message) =>
            new(StatusCode.InvalidArgument, message);
    }
}
