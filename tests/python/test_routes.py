"""Routes, channels, steering, running orders and cameras, against closed forms."""

import json
import unittest

import numpy as np

import curvecast
from curvecast import v1
from real_server import ROOT, Server

REQUEST = {"start": v1.Place(spline="yard/main", distance=0),
           "end": v1.Place(spline="yard/siding", point=1)}


def assert_near(got, want):
    np.testing.assert_allclose(got, want, rtol=0, atol=1e-6)


class YardTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = Server(cls.addClassCleanup)
        cls.client = curvecast.Client(server.url)
        assets = json.loads((ROOT / "tests/runtime/yard.json").read_text())["assets"]
        cls.client.publish(puts=map(v1.Asset.from_dict, assets), lead_ms=0)
        cls.replica = curvecast.Replica.open_pack(server.export())
        cls.addClassCleanup(cls.replica.close)
        cls.zero_ms = round(cls.replica.now_ms()) + 1000
        cls.replica.set_clock("main", seek_ms=0, server_ms=cls.zero_ms)

    def at(self, seconds):
        return self.replica.at(self.zero_ms + 1000 * seconds)

    def place(self, target, seconds):
        return self.at(seconds).move(target).position

    def test_channels_go_to_the_server_and_back_in_both_forms(self):
        request = v1.GetRequest(names=["yard/main"])
        for reply in self.client.call(request), self.at(0).query(request):
            spec = v1.Asset.from_bytes(reply.assets[0].spec.to_bytes())
            self.assertEqual(spec.spline.points[0].channels, {"__proto__": 0, "limit": 30})

    def test_kinds_are_described_and_a_lift_waits_to_be_played(self):
        view = self.at(0)
        self.assertEqual(view.describe("yard/to_siding"), ("route", 2, False, 0, 70, False))
        self.assertEqual(view.describe("film/dolly").kind, "dolly")
        self.assertTrue(view.describe("yard/lift").waits_to_play)
        assert_near(self.place("yard/lift", 5), (0, 0))

    def test_an_instance_starts_anywhere_at_any_rate(self):
        for options, x in (({"start_distance": 25}, 35), ({"start_marker": "exit"}, 50),
                           ({"from_ms": 7000}, 80), ({"rate": -2}, 80),
                           ({"rate": 0, "from_ms": 500}, 5)):
            assert_near(self.place(self.at(0).start("yard/lift", **options), 1), (x, 0))
        with self.assertRaisesRegex(ValueError, "at most one"):
            self.at(0).start("yard/lift", start_distance=0, from_ms=0)

    def test_a_lift_pauses_ramps_and_comes_back(self):
        lift = self.at(0).start("yard/lift")
        self.at(5).steer(lift, rate=0)
        self.at(6).steer(lift, rate=-1, ramp_ms=1000, time_ms=7000, keep_ms=0)
        saved = self.at(8).save(lift)
        self.assertEqual(saved.changes[0].time_ms, 6000)
        assert_near(self.place(curvecast.Instance.load(saved), 8), (45, 0))
        for bad in {"rate": 2e6}, {"rate": 1, "spline": "nothing"}, {"route": v1.Route()}, {}:
            with self.assertRaises(curvecast.Error):
                self.at(8).steer(lift, **bad)
        self.assertEqual(self.at(8).save(lift), saved)

    def test_a_switch_takes_a_found_route_or_a_name(self):
        found = self.at(0).find_route(**REQUEST)
        self.assertEqual((found.length, found.route), (70, self.client.find_route(**REQUEST).route))
        for steering in {"route": found.route}, {"spline": "yard/siding"}:
            train = [self.at(0).start(name) for name in ("yard/engine", "yard/wagon")]
            for part in train:
                self.at(1).steer(part, **steering)
            assert_near(self.at(4.2).sample_targets(train).position, [(40, 2), (37, 0)])

    def test_channels_and_the_time_at_a_distance(self):
        view = self.at(7)
        self.assertEqual(view.channel("yard/engine", "limit"), 12)
        places = 59, 61, view.nearest("yard/main", (60, 9))
        self.assertEqual([view.channel_at("yard/main", "limit", at) for at in places], [30, 12, 12])
        with self.assertRaisesRegex(curvecast.NotFoundError, '"grip"'):
            view.channel("yard/engine", "grip")
        assert_near(view.time_at("yard/wagon", 25), 3000)

    def test_travelled_gives_the_running_order(self):
        cars = curvecast.MoverSet("race", 2, ("travelled", "done"))
        assert_near(cars.sample(self.at(0)).travelled, (-5, -10))
        assert_near(cars.sample(self.at(10)).travelled, (195, 210))
        assert_near(self.at(10).move("race/pole").travelled, 195)
        assert_near(self.at(0).nearest("race/track", (3, 0), around=198, reach=9).travelled, 203)

    def test_a_dolly_looks_at_its_subject_or_a_point(self):
        shot = self.at(4).shot("film/dolly")
        assert_near([*shot.position, *shot.direction, *shot.up, shot.fov, shot.distance],
                    [40, 0, 0, -0.8, 0, 0.6, 0, 1, 0, 0.75, 40])
        assert_near(self.at(4).shot("film/dolly", (40, 0, 9)).orientation, (0, 0, 0, 1))

    def test_a_rig_zooms_to_hold_a_group(self):
        camera = curvecast.Camera("race/rig")
        self.assertEqual(camera.scale, 1)
        group = [curvecast.Subject((0, 0)), curvecast.Subject((190, 0), size=(20, 0))]
        for time_ms in 0, 16:
            camera.step_group(self.at(0), time_ms, group)
            assert_near([*camera.corner, camera.scale], [0, -60, 2])
