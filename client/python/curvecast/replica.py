"""A local copy of a server's assets and time."""

import os
import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from . import _structs, v1
from ._addresses import DEFAULT_URL, split_urls
from ._handle import Handle, Resource, ThreadedHandle, create
from ._library import check, decoded, encoded, failure, lib, local_ms, sized
from ._options import make_options
from .errors import Code, Error, error_for, invalid
from .relay import Relay
from .results import State, Time, Update
from .targets import Holds
from .view import View

_PAUSE, _RESUME, _SEEK, _SET_RATE = 1, 2, 4, 8
# curvecast_wait_until_ready would hold up Ctrl-C and `close`, and does not take a pumped link.
_POLL_SECONDS = 0.002


class Replica(Resource):
    """`Replica.connect`, `Replica.open_pack` and `Link` make one. Any thread may use it."""

    def __init__(self, handle: Handle, local_clock: Callable[[], float]) -> None:
        self._handle = handle
        self._local_clock = local_clock
        self._holds = Holds()
        self._reading_update = threading.Lock()

    @staticmethod
    def connect(url: str | Iterable[str] = DEFAULT_URL, *, prefixes: Iterable[str] = (),
                token: str | None = None, name: str = "", history_ms: float = 2000,
                overlay: str = "", timeout_ms: float | None = 5000,
                ssl_context: ssl.SSLContext | None = None) -> "Replica":
        """Follows a server in the background, reconnects, and moves between the nodes in `url`.

        prefixes     The folders or assets to follow, with what they refer to. Empty means all.
        name         What `curvecast status` calls this replica.
        history_ms   How far back a view may be.
        overlay      A designer's overlay, whose assets replace the shared ones.
        timeout_ms   How long to wait until it is ready. None returns at once.
        ssl_context  For https://, which needs the `tls` extra. By default it trusts the system's
                     authorities.
        """
        urls = split_urls(url)
        secure = [node.lower().startswith(("https://", "wss://")) for node in urls]
        if ssl_context and not all(secure):
            raise invalid("ssl_context: needs https:// URLs")
        if any(secure):
            replica = _connect_with_tls(urls, prefixes, token, name, history_ms, overlay,
                                        ssl_context)
        else:
            options = make_options(urls, prefixes, token, name, history_ms, overlay)
            replica = Replica(create(lib.connect, options, kind=ThreadedHandle), lib.local_ms)
        try:
            if timeout_ms is not None:
                replica.wait_until_ready(timeout_ms)
        except BaseException:
            replica.close()
            raise
        return replica

    @staticmethod
    def open_pack(pack: str | os.PathLike[str] | bytes, *,
                  local_clock: Callable[[], float] = local_ms) -> "Replica":
        """A replica with no server, from a pack's path or bytes. Its time runs from the pack's
        start, by `local_clock`, which counts milliseconds."""
        data = Path(pack).read_bytes() if isinstance(pack, (str, os.PathLike)) else pack
        return Replica(create(lib.open_pack, *sized(data), local_clock()), local_clock)

    def wait_until_ready(self, timeout_ms: float = 5000) -> None:
        """Waits for the catalog and the time. A refusal, as of the token, is raised at once."""
        if not timeout_ms >= 0:
            raise invalid(f"timeout_ms: must be 0 or more, got {timeout_ms}")
        deadline = time.monotonic() + timeout_ms / 1000
        while not (state := self.state).ready:
            late = time.monotonic() >= deadline
            if (state.refused or late) and (reason := self.connection_error):
                raise reason
            if late:
                raise error_for(Code.DEADLINE_EXCEEDED,
                                f"the replica has no server time after {timeout_ms} ms")
            time.sleep(_POLL_SECONDS)

    def time(self) -> Time:
        """Server time, and how far off it can be."""
        out = _structs.Time()
        check(lib.get_time(self._handle, self._local_clock(), out))
        return Time(out.server_ms, out.error_ms)

    def now_ms(self) -> float:
        """Server time. It never goes back, and keeps running while the server is away."""
        out = _structs.Time()
        if status := lib.get_time(self._handle, self._local_clock(), out):
            raise failure(status)
        now: float = out.server_ms
        return now

    def at(self, server_ms: float, *, clock: str | None = None, pinned: View | None = None) -> View:
        """The catalog at an instant, which may be up to `history_ms` in the past.

        clock   Plays every asset by this clock, such as a match's.
        pinned  A view whose assets to show in place of those in effect, with the live clocks.
        """
        view = create(lib.create_view)
        if status := lib.set_view(view, self._handle, float(server_ms),
                                  None if clock is None else encoded("clock", clock),
                                  0 if pinned is None else pinned._handle):
            raise failure(status)
        return View(view, self._holds)

    @property
    def state(self) -> State:
        out = _structs.State()
        check(lib.get_state(self._handle, out))
        return State(out.revision, out.late_revisions, bool(out.ready), bool(out.connected),
                     bool(out.refused), bool(out.other_evaluator))

    @property
    def connection_error(self) -> Error | None:
        """Why it is not connected. None if it is, and for a pack."""
        status = lib.check_connection(self._handle)
        return failure(status) if status else None

    def updates(self) -> Iterator[Update]:
        """Takes the updates that are waiting, oldest first. It does not wait for more."""
        while update := self._next_update():
            yield update

    def _next_update(self) -> Update | None:
        out, handle = _structs.Update(), self._handle
        # What `out` points to lasts only until the next call, and as long as the handle.
        with self._reading_update:
            check(lib.next_update(handle, out))
            if not out.found:
                return None
            changes = {decoded(change.name): v1.Change.Kind(change.kind)
                       for change in out.changes[:out.change_count]}
            problems = [decoded(problem) for problem in out.problems[:out.problem_count]]
            return Update(out.revision, out.effect_ms, decoded(out.author), decoded(out.note),
                          changes, problems, bool(out.fresh), bool(out.late), out.missed)

    def set_clock(self, clock: str = "main", *, paused: bool | None = None,
                  seek_ms: float | None = None, rate: float | None = None,
                  server_ms: float | None = None) -> None:
        """Changes or makes a pack's clock, from `server_ms` on, or else from now.

        A server's clocks are changed by a publish.
        """
        what = 0 if paused is None else _PAUSE if paused else _RESUME
        what |= (0 if seek_ms is None else _SEEK) | (0 if rate is None else _SET_RATE)
        change = _structs.ClockChange(encoded("clock", clock), what, seek_ms or 0, rate or 0)
        instant = self.now_ms() if server_ms is None else float(server_ms)
        check(lib.set_clock(self._handle, change, instant))

    def relay(self) -> Relay:
        """Opens the far end of one socket of a player's `Link`."""
        return Relay(create(lib.open_relay, self._handle), self._local_clock)


def _connect_with_tls(urls: list[str], prefixes: Iterable[str], token: str | None, name: str,
                      history_ms: float, overlay: str, context: ssl.SSLContext | None) -> Replica:
    from .link import Link
    try:
        from ._tls_replica import TlsReplica
    except ModuleNotFoundError as missing:
        raise Error(Code.FAILED_PRECONDITION, 'a replica over https:// needs the "websockets" '
                    "package: install curvecast[tls], or Debian's python3-websockets") from missing
    link = Link(urls, prefixes=prefixes, token=token, name=name, history_ms=history_ms,
                overlay=overlay)
    return TlsReplica(link, context or ssl.create_default_context())
