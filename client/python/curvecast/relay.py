"""A game server's stand-in for the Curvecast server."""

from collections.abc import Callable, Iterator
from functools import partial

from ._handle import Handle, Resource
from ._library import check, fetch_bytes, lib, sized


class Relay(Resource):
    """The far end of one socket of a player's `Link`. `Replica.relay` makes one.

    It passes on server time and all that its replica follows, and checks no token. If a call fails,
    close the socket: the player's link opens another.
    """

    def __init__(self, handle: Handle, local_clock: Callable[[], float]) -> None:
        self._handle = handle
        self._local_clock = local_clock

    def received(self, message: bytes | bytearray | memoryview) -> None:
        """Takes one message from the player."""
        check(lib.relay_received(self._handle, *sized(message), self._local_clock()))

    def outgoing(self) -> Iterator[bytes]:
        """The messages to send at once. Ask after each `received`, and on each tick."""
        while message := fetch_bytes(partial(lib.relay_next, self._handle, self._local_clock())):
            yield message
