"""A replica over TLS, which the runtime lacks: a thread pumps a link through `websockets`."""

import asyncio
import contextlib
import ssl
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from websockets.client import connect
from websockets.exceptions import WebSocketException

from ._library import local_ms
from .errors import Error
from .link import Link, Open, Send
from .replica import Replica


class _Connect(connect):
    def handle_redirect(self, uri: str) -> None:
        """The token is in the first message, so it would go wherever a redirect leads."""
        raise ValueError("the server answered with a redirect, which is not followed")


class _Threads(ThreadPoolExecutor):
    """A thread for each job. A real pool refuses work once the main thread has returned."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> "Future[Any]":
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(work(*arguments, **named))
            except Exception as failure:
                future.set_exception(failure)

        threading.Thread(target=run, name="curvecast", daemon=False).start()
        return future


class _Pump:
    def __init__(self, link: Link, context: ssl.SSLContext) -> None:
        self._link = link
        self._context = context
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_Threads())
        self._news = asyncio.Event()
        self._stopping = False
        self._outboxes: dict[int, asyncio.Queue[bytes]] = {}
        self._sockets: dict[int, asyncio.Task[None]] = {}

    def run(self) -> None:
        with contextlib.closing(self._loop), self._link:
            self._loop.run_until_complete(self._obey_link())

    def stop(self) -> None:
        """For any thread."""
        self._stopping = True
        with contextlib.suppress(RuntimeError):  # The loop has seen that, and closed.
            self._loop.call_soon_threadsafe(self._news.set)

    async def _obey_link(self) -> None:
        while not self._stopping:
            self._news.clear()
            for step in self._link.steps():
                if isinstance(step, Open):
                    self._outboxes[step.socket] = asyncio.Queue()
                    self._sockets[step.socket] = asyncio.create_task(self._carry(step))
                elif step.socket not in self._sockets:
                    continue
                elif isinstance(step, Send):
                    self._outboxes[step.socket].put_nowait(step.message)
                else:
                    self._sockets[step.socket].cancel()
            wait_ms = min(self._link.wake_ms - local_ms(), 60_000)
            alarm = self._loop.call_later(wait_ms / 1000, self._news.set)
            await self._news.wait()
            alarm.cancel()
        for task in self._sockets.values():
            task.cancel()
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.gather(*others, return_exceptions=True)

    async def _carry(self, step: Open) -> None:
        """One socket's whole life. The link has the timeouts, and cancels this."""
        reason = "the server closed the connection"
        try:
            async with _Connect(step.url, ssl=self._context if step.url[:4] == "wss:" else None,
                                compression=None, max_size=None, ping_interval=None,
                                close_timeout=0.2) as socket:
                async def send_all() -> None:
                    with contextlib.suppress(OSError, WebSocketException):
                        while True:
                            await socket.send(await self._outboxes[step.socket].get())

                sender = asyncio.create_task(send_all())
                try:
                    self._link.opened(step.socket)
                    self._news.set()
                    async for message in socket:
                        await self._deliver(step, message)
                finally:
                    sender.cancel()
        # A RuntimeError says that no thread could be started.
        except (OSError, ValueError, RuntimeError, WebSocketException, asyncio.TimeoutError,
                Error) as failure:
            reason = str(failure) or type(failure).__name__
        finally:
            del self._sockets[step.socket], self._outboxes[step.socket]
        self._link.closed(step.socket, reason)
        self._news.set()

    async def _deliver(self, step: Open, message: str | bytes) -> None:
        if isinstance(message, str):
            raise ValueError("the server sent text")
        if step.for_probes:
            self._link.received(step.socket, message)
        else:
            # Compiling it here would delay the probes, and so put the clock out.
            await asyncio.to_thread(self._link.received, step.socket, message)
        self._news.set()


class TlsReplica(Replica):
    def __init__(self, link: Link, context: ssl.SSLContext) -> None:
        super().__init__(link._handle, local_ms)
        pump = _Pump(link, context)
        # The pump does not refer to this object, so dropping this stops it.
        self._stop = weakref.finalize(self, pump.stop)
        threading.Thread(target=pump.run, name="curvecast", daemon=True).start()

    def close(self) -> None:
        self._stop()
        super().close()
