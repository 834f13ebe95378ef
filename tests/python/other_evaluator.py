"""A proxy that makes a server seem to have another evaluator version."""

import asyncio
import contextlib
import threading
import zlib

import websockets

from test_messages import google_classes


def _rewritten(message):
    reply = google_classes()["SyncResponse"].FromString(message)
    if reply.watch.evaluator_version:
        reply.watch.evaluator_version = 999
    reply.ClearField("checksum")
    reply.checksum = zlib.crc32(reply.SerializeToString())
    return reply.SerializeToString()


@contextlib.contextmanager
def other_evaluator(server):
    """Gives the proxy's URL."""
    async def pass_on(source, sink, change):
        with contextlib.suppress(websockets.ConnectionClosed):
            async for message in source:
                await sink.send(change(message))
        await sink.close()

    async def serve(near):
        async with websockets.connect(f"ws://{server.http}/v1/sync") as far:
            await asyncio.gather(pass_on(near, far, bytes), pass_on(far, near, _rewritten))

    async def start():
        return await websockets.serve(serve, "127.0.0.1", 0, close_timeout=0.1)

    async def stop():
        proxy.close()
        await proxy.wait_closed()

    google_classes()
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        proxy = loop.run_until_complete(start())
        thread = threading.Thread(target=loop.run_forever)
        thread.start()
        try:
            yield f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        finally:
            asyncio.run_coroutine_threadsafe(stop(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
