"""A replica whose sockets are the caller's."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from . import _structs
from ._addresses import DEFAULT_URL
from ._handle import create
from ._library import SHORT_BUFFER, check, decoded, lib, local_ms, sized
from ._options import make_options
from .replica import Replica

_WAIT, _OPEN, _SEND = 0, 1, 2


class Open(NamedTuple):
    """Open a socket: a binary WebSocket to `url`, or a channel that keeps messages whole."""

    socket: int
    url: str
    # Whether its messages may be lost or reordered. The other socket's may not.
    for_probes: bool


class Send(NamedTuple):
    """Send this as one message, at once."""

    socket: int
    message: bytes


class Close(NamedTuple):
    """Close the socket. Whatever you report of it from now on is ignored."""

    socket: int


class Link(Replica):
    """Says which sockets to open and what to send, and is told what happens to them.

    It starts no thread. With `spread`, all compiling is left to `work`. `local_clock` is a steady
    clock in milliseconds. The other arguments are those of `Replica.connect`.
    """

    def __init__(self, url: str | Iterable[str] = DEFAULT_URL, *, prefixes: Iterable[str] = (),
                 token: str | None = None, name: str = "", history_ms: float = 2000,
                 spread: bool = False, local_clock: Callable[[], float] = local_ms,
                 overlay: str = "") -> None:
        options = make_options(url, prefixes, token, name, history_ms, overlay, spread)
        super().__init__(create(lib.open_link, options), local_clock)
        #: The local time at which to ask for `steps` again, if nothing happens before.
        self.wake_ms = local_clock()

    def steps(self) -> Iterator[Open | Send | Close]:
        """What there is to do now. Ask at `wake_ms`, and after each report below."""
        step = _structs.Step()
        buffer = ctypes.create_string_buffer(1024)
        while True:
            status = lib.link_step(self._handle, self._local_clock(), buffer, len(buffer), step)
            if status == SHORT_BUFFER:
                buffer = ctypes.create_string_buffer(step.size + 1)
                continue
            check(status)
            if step.action == _WAIT:
                self.wake_ms = step.wake_ms
                return
            if step.action == _OPEN:
                yield Open(step.socket, decoded(buffer.value), bool(step.for_probes))
            elif step.action == _SEND:
                yield Send(step.socket, buffer.raw[:step.size])
            else:
                yield Close(step.socket)

    def opened(self, socket: int) -> None:
        check(lib.link_opened(self._handle, socket, self._local_clock()))

    def received(self, socket: int, message: bytes | bytearray | memoryview, *,
                 arrived_ms: float | None = None) -> None:
        """Takes one message. If it has waited in a queue, give the local time of its arrival.

        A damaged one raises an error. The link then starts again, and views stay as they are.
        """
        when = self._local_clock() if arrived_ms is None else arrived_ms
        check(lib.link_received(self._handle, socket, *sized(message), when))

    def closed(self, socket: int, reason: str = "") -> None:
        """The socket has closed, or could not be opened."""
        text = reason.encode(errors="replace") or None
        check(lib.link_closed(self._handle, socket, text, self._local_clock()))

    def work(self) -> bool:
        """With `spread`: compiles for about a millisecond, and says whether any is left."""
        more = ctypes.c_int32()
        check(lib.work(self._handle, self._local_clock(), more))
        return bool(more.value)
