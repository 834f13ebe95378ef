"""Calls to the server."""

import contextlib
import http.server
import socket
import threading
import unittest

import curvecast
from curvecast import v1
from real_server import TOKEN, Server, bits


def lane(end):
    points = [v1.SplinePoint(position=[-0.0, 0]), v1.SplinePoint(position=[end, 0.1 + 0.2])]
    return v1.Asset(name="łódź", spline=v1.Spline(kind=v1.Spline.Kind.LINEAR, points=points))


@contextlib.contextmanager
def mock_server(*replies):
    """Answers with each status and body in turn. Gives its URL, and the headers that it gets."""
    headers = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, body = replies[len(headers)]
            headers.append(self.headers)
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", headers
        finally:
            server.shutdown()


class ClientTest(unittest.TestCase):
    def test_publish_get_conflict_and_streams(self):
        server = Server(self.addCleanup)
        client = curvecast.Client(server.url)
        watch = client.watch(prefixes=["łódź"])
        self.assertTrue(next(watch).snapshot)
        reply = client.publish(puts=[lane(3)], expected_revisions={"łódź": 0}, author="Ada")
        self.assertEqual(reply.changes, [v1.Change(name="łódź", kind=v1.Change.Kind.ADDED)])
        points = server.get("łódź")["spec"]["spline"]["points"]
        self.assertEqual(bits(points[0]["position"] + points[1]["position"]),
                         bits([-0.0, 0, 3, 0.1 + 0.2]))
        self.assertEqual(client.get(names=["łódź"]).assets[0].spec.to_bytes(), lane(3).to_bytes())
        self.assertEqual(next(each.commit for each in watch if each.commit).author, "Ada")
        watch.close()
        with self.assertRaisesRegex(curvecast.ConflictError, "łódź"):
            client.publish(puts=[lane(4)], expected_revisions={"łódź": 0})

        job = v1.BakeJob(target=v1.Target(name="łódź"), from_=1, count=5000)
        self.assertEqual(
            bits(x for piece in client.bake(jobs=[job]) for x in piece.samples.value),
            bits(x for piece in server.call("Bake", jobs=[job.to_dict()])
                 for x in piece["samples"]["value"]))
        with self.assertRaises(curvecast.NotFoundError):
            list(client.bake(jobs=[v1.BakeJob(target=v1.Target(name="nothing"), count=1)]))
        with self.assertRaises(curvecast.InvalidArgumentError):
            next(client.watch(prefixes=["a//b"]))
        with self.assertRaisesRegex(curvecast.Error, "RESOURCE_EXHAUSTED"):
            client.publish(note="x" * 17_000_000)

    def test_a_killed_server_ends_a_stream_with_an_error(self):
        server = Server(self.addCleanup)
        client = curvecast.Client(server.url)
        watch = client.watch()
        next(watch)
        server.kill()
        with self.assertRaises(curvecast.UnavailableError):
            list(watch)
        with self.assertRaisesRegex(curvecast.UnavailableError, f"No server at {server.url}"):
            client.get_status()

    def test_the_next_node_is_told_what_was_seen_until_that_is_lost(self):
        first = Server(self.addCleanup)
        loss = (500, b'{"error": {"code": 15, "message": "lost"}}')
        with mock_server(loss, (200, b'{"next_page_token": "a", "new": 1}')) as (second, headers):
            client = curvecast.Client([first.url, second])
            client.publish(puts=[lane(1)])
            first.kill()
            with self.assertRaisesRegex(curvecast.Error, "DATA_LOSS: lost"):
                client.list()
            self.assertEqual(client.list().next_page_token, "a")
        self.assertEqual([each["Curvecast-Seen"] for each in headers], ["1", None])

    def test_tokens_and_tls(self):
        server = Server(self.addCleanup, tokens=True, tls=True)
        client = curvecast.Client(server.url, token=TOKEN + "\n", ssl_context=server.context)
        self.assertEqual(client.publish(puts=[lane(1)]).stamp.revision, 1)
        with self.assertRaisesRegex(curvecast.AccessError, "UNAUTHENTICATED"):
            curvecast.Client(server.url, token="x" * 20, ssl_context=server.context).list()
        with self.assertRaisesRegex(curvecast.UnavailableError, "certificate verify failed"):
            curvecast.Client(server.url, token=TOKEN).list()

    def test_a_silent_server_times_out(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            client = curvecast.Client(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout_ms=200)
            with self.assertRaisesRegex(curvecast.UnavailableError, "in time|timed out"):
                client.list()

    def test_the_call_after_a_failure_goes_to_the_next_node(self):
        cut_off = (503, b'{"error": {"code": 14, "message": "no database"}}')
        with (socket.create_server(("127.0.0.1", 0)) as silent,
              mock_server(cut_off) as (second, _), mock_server((200, b"{}")) as (third, _)):
            client = curvecast.Client(
                [f"http://127.0.0.1:{silent.getsockname()[1]}", second, third], timeout_ms=1000)
            for reason in ("in time", "no database"):
                with self.assertRaisesRegex(curvecast.UnavailableError, reason):
                    client.list()
            self.assertEqual(client.list().assets, [])

    def test_a_secret_in_a_url_is_refused_and_not_repeated(self):
        for url in ("http://me:secret@127.0.0.1:1", "http://127.0.0.1:1?token=secret",
                    "me:secret@127.0.0.1:1"):
            with self.assertRaisesRegex(ValueError, "no user and no query") as caught:
                curvecast.Client(url)
            self.assertNotIn("secret", str(caught.exception))

    def test_another_kind_of_server_is_reported(self):
        with mock_server((502, b"<h1>Bad gateway</h1>")) as (url, _):
            with self.assertRaisesRegex(curvecast.UnavailableError, "not a reply of .* status 502"):
                curvecast.Client(url).list()

    def test_bad_settings_are_refused_before_any_call(self):
        for settings in ({"url": "127.0.0.1:1"}, {"url": "http://127.0.0.1:x"}, {"url": []},
                         {"token": "two\nlines"}, {"timeout_ms": 0}):
            with self.assertRaisesRegex(ValueError, next(iter(settings))):
                curvecast.Client(**settings)
