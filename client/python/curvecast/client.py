"""Calls to the server, as JSON over its HTTP port."""

import contextlib
import http.client
import ssl
from collections.abc import Iterable, Iterator
from typing import Any, cast
from urllib.parse import SplitResult, quote

from . import _json
from ._addresses import DEFAULT_URL, clean_token, parse_http_url, split_urls
from ._calls import Calls
from .errors import Code, Error, UnavailableError, error_for, invalid
from .message import Message, Reply, Request


@contextlib.contextmanager
def _as_our_errors(node: SplitResult) -> Iterator[None]:
    try:
        yield
    except TimeoutError as reason:
        raise error_for(Code.DEADLINE_EXCEEDED, f"{node.geturl()}: no answer in time") from reason
    except (OSError, http.client.HTTPException) as reason:
        raise error_for(Code.UNAVAILABLE, f"{node.geturl()}: {reason!r:.200}") from reason


def _read_message(node: SplitResult, response: type[Message], text: bytes, status: int) -> Message:
    try:
        values = _json.parse(text)
    except (ValueError, RecursionError):
        values = None
    match values:
        case {"error": {"code": int(code), "message": str(message)}}:
            raise error_for(code, message)
        case dict() if status == http.HTTPStatus.OK:
            return response.from_dict(values, keep_unknown=True)
    raise error_for(Code.UNAVAILABLE, f"{node.geturl()}: not a reply of Curvecast's HTTP port: "
                                      f"status {status}, {text[:80]!r}")


class Client(Calls):
    """Publishes, and makes any other call. Any thread may use it, and it needs no closing.

    With several URLs, it keeps to one node until it cannot connect to it, and then tries the next,
    which answers only once it has caught up with all that this client has seen. A call that has
    been sent is never repeated, but after an UnavailableError the next starts with another node.
    `timeout_ms` is the longest that the server may be silent. `ssl_context` is for https://, and by
    default trusts the system's authorities.
    """

    def __init__(self, url: str | Iterable[str] = DEFAULT_URL, *, token: str | None = None,
                 timeout_ms: float = 30_000, ssl_context: ssl.SSLContext | None = None) -> None:
        if not 0 < timeout_ms < 1e12:
            raise invalid(f"timeout_ms: must be finite and positive, got {timeout_ms}")
        self._nodes = [parse_http_url(node) for node in split_urls(url)]
        self._current = 0
        # The highest revision that a reply has named.
        self._seen = 0
        self._timeout = timeout_ms / 1000
        self._headers = {"Content-Type": "application/json"}
        if token := clean_token(token):
            self._headers["Authorization"] = f"Bearer {token}"
        schemes = {node.scheme for node in self._nodes}
        if ssl_context and "http" in schemes:
            raise invalid("ssl_context: needs https:// URLs")
        self._tls = ssl_context or (ssl.create_default_context() if "https" in schemes else None)

    def call(self, request: Request[Reply]) -> Reply:
        """Makes the call that `request` belongs to.

        A stream is an iterator. It starts with the first `next`, and dropping it cancels the call.
        """
        replies = self._exchange(request, request.to_json())
        if request._streams:
            return cast(Reply, replies)
        [reply] = replies
        return cast(Reply, reply)

    def _read(self, node: SplitResult, response: type[Message], text: bytes,
              status: int) -> Message:
        try:
            message = _read_message(node, response, text, status)
        except Error as error:
            # The store has lost what was seen. That is reported once, and then calls carry on.
            if error.code == Code.DATA_LOSS:
                self._seen = 0
            raise
        if stamp := getattr(message, "stamp", None):
            self._seen = max(self._seen, stamp.revision)
        return message

    def _connect(self) -> tuple[SplitResult, http.client.HTTPConnection]:
        reasons = []
        first = self._current
        for turn in range(len(self._nodes)):
            index = (first + turn) % len(self._nodes)
            node = self._nodes[index]
            host = node.netloc
            connection = (
                http.client.HTTPSConnection(host, timeout=self._timeout, context=self._tls)
                if node.scheme == "https"
                else http.client.HTTPConnection(host, timeout=self._timeout))
            try:
                connection.connect()
            except (OSError, UnicodeError) as reason:
                connection.close()
                reasons.append(f"No server at {node.geturl()}: {reason}")
            else:
                self._current = index
                return node, connection
        raise error_for(Code.UNAVAILABLE, "; ".join(reasons))

    @contextlib.contextmanager
    def _leaving_if_unavailable(self, node: SplitResult) -> Iterator[None]:
        """A node that is frozen, or has lost its database, still accepts connections."""
        try:
            yield
        except UnavailableError:
            self._current = (self._nodes.index(node) + 1) % len(self._nodes)
            raise

    def _exchange(self, request: Request[Any], body: str) -> Iterator[Message]:
        node, connection = self._connect()
        path = f"{node.path.rstrip('/')}/v1/{request._method}"
        with (contextlib.closing(connection), self._leaving_if_unavailable(node),
              _as_our_errors(node)):
            headers = self._headers | ({"Curvecast-Seen": str(self._seen)} if self._seen else {})
            is_watch = request._method == "Watch"
            if is_watch:
                connection.request("GET", f"{path}?request={quote(body)}", headers=headers)
            else:
                # A server that refuses a request stops reading it, but still says why.
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    connection.request("POST", path, body.encode(), headers)
            with connection.getresponse() as reply:
                texts: Iterable[bytes]
                if reply.status != http.HTTPStatus.OK or not request._streams:
                    texts = [reply.read()]
                elif is_watch:
                    texts = (line[5:] for line in _lines(reply) if line.startswith(b"data:"))
                else:
                    texts = _lines(reply)
                for text in texts:
                    yield self._read(node, request._response, text, reply.status)


def _lines(reply: http.client.HTTPResponse) -> Iterator[bytes]:
    """Raises IncompleteRead if the stream is cut short, which `readline` takes for its end."""
    unfinished: list[bytes] = []
    while piece := reply.read1(1 << 16):
        *ends, rest = piece.split(b"\n")
        for end in ends:
            yield b"".join([*unfinished, end])
            unfinished = []
        unfinished.append(rest)
    if any(unfinished):
        raise http.client.IncompleteRead(b"")
