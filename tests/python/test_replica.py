"""Connections, updates, packs and links."""

import http.server
import ssl
import subprocess
import sys
import threading
import unittest

import curvecast
from curvecast import Replica, v1
from live_case import CAR, ramp, view_after
from other_evaluator import other_evaluator
from real_server import PATIENCE_MS, TOKEN, Server, bits, eventually


class ReplicaCase(unittest.TestCase):
    tls = False

    def start(self, **options):
        self.server = Server(self.addCleanup, tls=self.tls, **options)
        self.server.put_examples("coaster")

    def connect(self, url=None, **options):
        options = {"timeout_ms": PATIENCE_MS, "ssl_context": self.server.context, **options}
        return self.enterContext(Replica.connect(url or self.server.url, **options))

    def assert_has_servers_bits(self, replica):
        now = replica.now_ms()
        self.assertEqual(bits(replica.at(now).move(CAR).position),
                         bits(self.server.sample(CAR, {"server_ms": now})["value"]))


class ConnectionTest(ReplicaCase):
    def test_it_shows_its_overlay(self):
        self.start()
        door = {"name": "door", "track": {"keys": [{"value": [1]}]}}
        anns = {"name": "ann/door", "overlay": "ann", "track": {"keys": [{"value": [2]}]}}
        edit = self.server.put(door, anns)
        for overlay, want in ("ann", 2), ("", 1):
            replica = self.connect(prefixes=["door"], overlay=overlay)
            self.assertEqual(list(view_after(replica, edit).value("door")), [want])

    def test_it_follows_its_prefixes_and_reports_updates(self):
        self.start()
        replica = self.connect(prefixes=["coaster"], name="arena 7")
        self.assertTrue(next(replica.updates()).fresh)
        list(replica.updates())
        edit = self.server.put(ramp("coaster/łift", 1), ramp("elsewhere", 1), author="Ada",
                               note="higher", deletes=["coaster/rear_car"])
        update = eventually(lambda: next(replica.updates(), None), "an update")
        self.assertEqual(update[:7], (2, edit["effect_ms"], "Ada", "higher", {
            "coaster/łift": v1.Change.Kind.ADDED, "coaster/rear_car": v1.Change.Kind.DELETED,
        }, [], False))
        with self.assertRaises(curvecast.NotFoundError):
            view_after(replica, edit).value("elsewhere")
        self.assert_has_servers_bits(replica)
        status = self.server.call("GetStatus")
        self.assertEqual([watcher["name"] for watcher in status["watchers"]], ["arena 7"])
        self.assertEqual(curvecast.evaluator_version(), status["evaluator_version"])
        self.assertGreater(replica.time().error_ms, 0)

    def test_it_carries_on_without_its_server_and_then_catches_up(self):
        self.start()
        replica = self.connect()
        self.server.kill()
        eventually(lambda: not replica.state.connected, "the loss")
        self.assertIsInstance(replica.connection_error, curvecast.UnavailableError)
        now = replica.now_ms()
        position = replica.at(now).move(CAR).position
        self.server.start()
        self.assertEqual(bits(position), bits(self.server.sample(CAR, {"server_ms": now})["value"]))
        self.assertEqual(view_after(replica, self.server.put(ramp("new", 0))).value("new"), (0,))
        eventually(lambda: replica.connection_error is None, "the connection")

    def test_a_wrong_token_is_refused(self):
        self.start(tokens=True)
        with self.assertRaisesRegex(curvecast.AccessError, "UNAUTHENTICATED"):
            self.connect(token="x" * 20)
        waiting = self.connect(timeout_ms=None)
        eventually(lambda: waiting.state.refused, "the refusal")
        self.assertIsInstance(waiting.connection_error, curvecast.AccessError)
        self.assert_has_servers_bits(self.connect(token=TOKEN))

    def test_a_dead_node_is_named_or_passed_over(self):
        dead = Server(self.addCleanup, tls=self.tls)
        self.start()
        dead.kill()
        with self.assertRaisesRegex(curvecast.UnavailableError, dead.http):
            self.connect(dead.url, timeout_ms=200)
        self.assert_has_servers_bits(self.connect([dead.url, self.server.url]))

    def test_closing_or_dropping_it_ends_the_watch_but_not_its_views(self):
        self.start()
        closed = self.connect()
        dropped = Replica.connect(self.server.url, ssl_context=self.server.context,
                                  timeout_ms=PATIENCE_MS)
        view = dropped.at(dropped.now_ms())
        self.assertEqual(len(self.server.call("GetStatus")["watchers"]), 2)
        closed.close()
        del dropped
        eventually(lambda: not self.server.call("GetStatus")["watchers"], "the watches to end")
        eventually(lambda: threading.active_count() == 1, "the threads to end")
        self.assertEqual(view.value_at("coaster/rails", 0), (60, 4, -40))
        with self.assertRaisesRegex(curvecast.ClosedError, "Replica is closed"):
            closed.now_ms()


class TlsConnectionTest(ConnectionTest):
    tls = True

    def test_an_unknown_certificate_is_refused(self):
        self.start()
        replica = self.connect(ssl_context=None, timeout_ms=None)
        eventually(lambda: "certificate verify failed" in str(replica.connection_error), "why")
        self.assertFalse(replica.state.ready)

    def test_the_token_does_not_follow_a_redirect(self):
        self.start(tokens=True)
        elsewhere = f"wss://{self.server.http}/v1/sync"

        class Redirect(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.wfile.write(f"HTTP/1.1 302 Found\r\nLocation: {elsewhere}\r\n\r\n".encode())

        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.server.certificate, self.server.folder / "key.pem")
        front = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Redirect))
        front.socket = context.wrap_socket(front.socket, server_side=True)
        threading.Thread(target=front.serve_forever, args=[0.01]).start()
        self.addCleanup(front.shutdown)
        replica = self.connect(f"https://127.0.0.1:{front.server_port}", token=TOKEN,
                               timeout_ms=None)
        eventually(lambda: replica.state.ready or "redirect" in str(replica.connection_error),
                   "the refusal")
        self.assertFalse(replica.state.ready)

    def test_edits_arrive_after_the_main_thread_has_returned(self):
        self.start()
        script = """if True:
            import curvecast, ssl, sys, threading, time
            options = {"ssl_context": ssl.create_default_context(cafile=sys.argv[2])}
            replica = curvecast.Replica.connect(sys.argv[1], timeout_ms=60_000, **options)

            def game():
                threading.main_thread().join()
                curvecast.Client(sys.argv[1], **options).publish(deletes=[sys.argv[3]])
                while replica.state.revision < 2:
                    time.sleep(0.005)

            threading.Thread(target=game).start()
        """
        done = subprocess.run(
            [sys.executable, "-c", script, self.server.url, self.server.certificate, CAR],
            capture_output=True, text=True, timeout=PATIENCE_MS / 1000)
        self.assertEqual((done.returncode, done.stderr), (0, ""))


class OtherSourcesTest(ReplicaCase):
    def test_another_evaluator_version_is_reported_and_views_work(self):
        self.start()
        with other_evaluator(self.server) as url, self.connect(url) as replica:
            eventually(lambda: replica.state.other_evaluator, "the state")
            eventually(lambda: any("999" in problem for update in replica.updates()
                                   for problem in update.problems), "the problem")
            self.assert_has_servers_bits(replica)

    def test_a_pack_runs_by_the_given_clock_and_its_clocks_can_be_set(self):
        self.start()
        local = [5000.0]
        pack = Replica.open_pack(self.server.export("coaster").read_bytes(),
                                 local_clock=lambda: local[0])

        def reading_after(elapsed_ms, clock=None):
            local[0] += elapsed_ms
            return pack.at(pack.now_ms(), clock=clock).stamp.time_ms

        self.assertEqual(reading_after(128), 128)
        pack.set_clock(paused=True)
        self.assertEqual(reading_after(64), 128)
        pack.set_clock(paused=False, rate=2, seek_ms=0)
        pack.set_clock("match", seek_ms=1000)
        self.assertEqual((reading_after(16), reading_after(0, "match")), (32, 1016))
        self.assertIsNone(pack.connection_error)
        with self.assertRaisesRegex(curvecast.Error, "pack"):
            Replica.open_pack(b"not that")
        with self.assertRaisesRegex(curvecast.Error, "publish"):
            self.connect().set_clock(paused=True)

    def test_a_link_follows_a_relay_and_gets_over_a_damaged_message(self):
        self.start()
        host, relays, failures = self.connect(), {}, []
        long_list = ["coaster", "new", *(f"{i:0200}" for i in range(9))]
        player = self.enterContext(curvecast.Link(prefixes=long_list, spread=True))

        def pump():
            for step in player.steps():
                if isinstance(step, curvecast.Open):
                    relays[step.socket] = host.relay()
                    player.opened(step.socket)
                elif isinstance(step, curvecast.Send):
                    relays[step.socket].received(step.message)
                else:
                    relays.pop(step.socket).close()
            for socket, relay in relays.items():
                for message in relay.outgoing():
                    damage = len(message) > 500 and not failures
                    try:
                        player.received(socket, message[:99] + message[100:] if damage else message)
                    except curvecast.Error as failure:
                        failures.append(failure)
            while player.work():
                pass
            return player.state

        eventually(lambda: pump().ready, "the player")
        self.assertEqual([failure.code for failure in failures], [curvecast.Code.DATA_LOSS])
        self.assert_has_servers_bits(player)
        self.server.put(ramp("new", 0))
        eventually(lambda: pump().revision == 2, "the edit")
        player.closed(next(iter(relays)), "the cable was cut")
        self.assertIn("the cable was cut", player.connection_error.message)
