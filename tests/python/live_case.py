"""A test case whose tests share a server with the example assets, and a replica of it."""

import unittest

import curvecast
from real_server import PATIENCE_MS, Server, bits, eventually

CAR = "coaster/front_car"


def ramp(name, end):
    """A track that gains `end` in a million seconds."""
    return {"name": name, "track": {"keys": [{"value": [0]}, {"time_ms": 1e9, "value": [end]}]}}


def view_after(replica, published, **options):
    """A view in which a publish has taken effect."""
    eventually(lambda: replica.state.revision >= int(published["stamp"]["revision"])
               and replica.now_ms() > published["effect_ms"], "the publish")
    return replica.at(replica.now_ms(), **options)


class LiveCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = Server(cls.addClassCleanup)
        published = cls.server.put_examples("coaster", "platformer")
        cls.replica = curvecast.Replica.connect(cls.server.url, history_ms=600_000,
                                                timeout_ms=PATIENCE_MS)
        cls.addClassCleanup(cls.replica.close)
        cls.view = view_after(cls.replica, published)
        cls.moment = {"server_ms": cls.view.stamp.server_ms}

    def assert_bits(self, got, want):
        self.assertTrue(len(want))
        self.assertEqual(bits(got), bits(want))
