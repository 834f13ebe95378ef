using System;
using System.IO;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Curvecast.Messages;

namespace Curvecast.Network
{
    /// <summary>The body of a reply: a message, a message a line, or server-sent events.</summary>
    internal sealed class HttpReply : IDisposable
    {
        private const string EventData = "data:";
        private const int BufferBytes = 8192;
        private readonly string _url;
        private readonly HttpResponseMessage _response;
        private readonly Stream _body;
        private readonly Decoder _decoder = Encoding.UTF8.GetDecoder();
        private readonly byte[] _bytes = new byte[BufferBytes];
        private readonly char[] _text = new char[Encoding.UTF8.GetMaxCharCount(BufferBytes)];
        private readonly bool _isEvents;
        private readonly CancellationToken _cancellation;
        private readonly CancellationTokenRegistration _onCancel;
        private ReadOnlyMemory<char> _unread;
        private bool _hasEnded;

        public HttpReply(
            string url, HttpResponseMessage response, Stream body, CancellationToken cancellation)
        {
            (_url, _response, _cancellation) = (url, response, cancellation);
            _body = body;
            _isEvents = response.Content.Headers.ContentType?.MediaType == "text/event-stream";
            // Some runtimes' streams ignore a token once a read has begun.
            _onCancel = cancellation.Register(response.Dispose);
        }

        /// <summary>Null at the end. A failure in the stream is thrown.</summary>
        public async Task<T?> ReadAsync<T>(MessageCodec<T> codec) where T : ProtoMessage
        {
            while (await ReadLineAsync().ConfigureAwait(false) is { } line)
            {
                if (_isEvents && !line.StartsWith(EventData, StringComparison.Ordinal)) continue;
                string json = _isEvents ? line.Substring(EventData.Length) : line;
                if (string.IsNullOrWhiteSpace(json)) continue;
                try
                {
                    return FailureIn(json) is { } failure ? throw failure : codec.FromJson(json);
                }
                catch (FormatException e)
                {
                    throw new CurvecastException(
                        StatusCode.Unknown, $"cannot read the reply of {_url}: {e.Message}", e);
                }
            }
            return null;
        }

        /// <summary>What a reply with a failing HTTP status says.</summary>
        public async Task<CurvecastException> ReadFailureAsync()
        {
            try
            {
                string line = await ReadLineAsync().ConfigureAwait(false) ?? "";
                if (FailureIn(line) is { } failure) return failure;
            }
            catch (FormatException)
            {
                // Something in between has answered, such as a proxy.
            }
            int status = (int)_response.StatusCode;
            return new CurvecastException(
                status is >= 502 and <= 504 ? StatusCode.Unavailable : StatusCode.Unknown,
                $"{_url} answered with HTTP status {status} {_response.ReasonPhrase}");
        }

        public void Dispose()
        {
            _onCancel.Dispose();
            _response.Dispose();
            _body.Dispose();
        }

        // StreamReader.ReadLineAsync takes no token in netstandard2.1.
        private async Task<string?> ReadLineAsync()
        {
            try
            {
                var line = new StringBuilder();
                for (int end; ; _unread = await ReadMoreAsync().ConfigureAwait(false))
                {
                    _cancellation.ThrowIfCancellationRequested();
                    end = _unread.Span.IndexOf('\n');
                    line.Append(end < 0 ? _unread.Span : _unread.Span.Slice(0, end));
                    _unread = end < 0 ? default : _unread.Slice(end + 1);
                    if (end >= 0) return line.ToString();
                    if (_hasEnded) return line.Length > 0 ? line.ToString() : null;
                }
            }
            catch (Exception e) when (e is not OutOfMemoryException)
            {
                _cancellation.ThrowIfCancellationRequested();
                throw new CurvecastException(StatusCode.Unavailable,
                    $"lost the connection to {_url}: {e.GetBaseException().Message}", e);
            }
        }

        private async Task<ReadOnlyMemory<char>> ReadMoreAsync()
        {
            int size = await _body.ReadAsync(_bytes, _cancellation).ConfigureAwait(false);
            _hasEnded = size == 0;
            return _text.AsMemory(0, _decoder.GetChars(_bytes, 0, size, _text, 0, _hasEnded));
        }

        // A reply may have a number that is named "error", but not an object.
        private static CurvecastException? FailureIn(string json)
        {
            var reader = new JsonReader(json);
            reader.Open('{');
            if (!reader.NextKey() || reader.Key != "error") return null;
            string error = reader.ReadRaw().TrimStart();
            if (error[0] != '{') return null;
            var problem = V1.Problem.FromJson(error);
            return new CurvecastException((StatusCode)problem.Code, problem.Message);
        }
    }
}
