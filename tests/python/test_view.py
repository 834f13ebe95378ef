"""Single samples and queries, against the server's answers."""

import copy
from concurrent.futures import ThreadPoolExecutor

import curvecast
from curvecast import v1
from live_case import CAR, LiveCase, ramp, view_after


class ViewTest(LiveCase):
    def test_a_mover_has_the_servers_bits(self):
        for name, own in ((CAR, ["up", "orientation"]), ("platformer/hero", ["heading"])):
            motion, want = self.view.move(name), self.server.sample(name, self.moment)
            want["position"] = want["value"]
            for column in ["position", "velocity", "direction", "push", "u", "distance", "lap",
                           "travelled", "done", *own]:
                with self.subTest(name=name, column=column):
                    got = getattr(motion, column)
                    self.assert_bits(got if isinstance(got, tuple) else [got], want[column])

    def test_values_and_frames_have_the_servers_bits(self):
        for name in ("platformer/coin_hop", CAR, "main"):
            self.assert_bits(self.view.value(name), self.server.sample(name, self.moment)["value"])
        self.assert_bits(self.view.value_at("coaster/rails", 33),
                         self.server.sample("coaster/rails", at=[33])["value"])
        [cell] = self.server.sample("platformer/walk", self.moment)["value"]
        self.assertEqual(self.view.frame("platformer/walk"), (cell, False))

    def test_describe(self):
        self.assertEqual(self.view.describe("platformer/coin_hop"),
                         ("track", 1, False, 0, 2000, False))

    def test_nearest_searches_all_or_a_window(self):
        for window, fields in (({}, {}), ({"around": 5, "reach": 2}, {"around": [5], "reach": 2})):
            got = self.view.nearest("coaster/rails", (1, 2, 3), **window)
            want = self.server.call("Nearest", target={"name": "coaster/rails"}, points=[1, 2, 3],
                                    **fields)["samples"]
            self.assert_bits([*got.position, *got[1:]], [
                *want["value"], *want["u"], *want["distance"], *want["gap"], *want["side_offset"],
                *want["travelled" if window else "distance"]])

    def test_events_are_the_servers_however_many(self):
        start = self.moment["server_ms"]
        later = self.replica.at(start + 30_000)
        want = self.server.call("Events", prefix="platformer", server_time=True, from_ms=start,
                                to_ms=start + 30_000)["events"]
        self.assertGreater(len(want), 50)
        self.assertEqual(
            later.events(start, prefix="platformer"),
            [(each["name"], each["asset"], each["server_ms"], each["time_ms"], None)
             for each in want])
        steps = later.events(start, targets=["platformer/coin_hop", "platformer/walk"])
        self.assertEqual({(each.asset, each.target) for each in steps}, {("platformer/walk", 1)})
        self.assertIn(CAR, {each.asset for each in later.events(start)})

    def test_an_instance_plays_as_on_the_server_and_can_be_saved(self):
        hero = self.view.start("platformer/hero", delay_ms=-50, rate=2, scale=3, rotation=0.5,
                               translation=(4, 5))
        saved = self.view.save(hero)
        self.assertEqual((saved.rate, saved.transform),
                         (2, v1.Transform(scale=3, rotation=[0.5], translation=[4, 5])))
        self.assertEqual(saved.start_ms, self.view.stamp.time_ms - 50)
        instant = self.moment["server_ms"] + 700
        [want] = self.server.call("SampleScene", instances=[saved.to_dict()],
                                  moment={"server_ms": instant})["groups"]
        for instance in (hero, *map(curvecast.Instance.load, (saved, saved.to_bytes()))):
            self.assert_bits(self.replica.at(instant).move(instance).position,
                             want["samples"]["value"])

    def test_a_camera_has_the_servers_frames_and_switches(self):
        path = [(100 + 40 * i, 300) for i in range(6)]
        want = self.server.call("StepCamera", rig={"name": "platformer/camera"}, targets={
            "time_ms": [100 * i for i in range(6)], "position": sum(path, ()), "size": [8, 16],
        })["frames"]
        camera, corners, switches = curvecast.Camera("platformer/camera"), [], []
        for i, position in enumerate(path):
            camera = copy.deepcopy(camera)
            switches += camera.step(self.view, 100 * i, position, size=(8, 16))
            corners += camera.corner
        self.assert_bits(corners, want["corner"])
        self.assert_bits(camera.box + camera.subject_on_screen,
                         want["box"][-2:] + want["target_on_screen"][-2:])
        self.assertEqual(switches, [(want["switches"][0]["time_ms"], 0, camera.mode)])
        self.assertIs(camera.mode, v1.CameraRig.Mode.Y_LOCKED)
        camera.cut()
        camera.step(self.view, 0, path[0], size=(8, 16))
        self.assert_bits(camera.corner, want["corner"][:2])

    def test_any_query_has_the_servers_answer(self):
        rails = v1.Target(name="coaster/rails")
        self.assertEqual(self.view.query(v1.MeasureRequest(target=rails)).length,
                         self.server.call("Measure", target=rails.to_dict())["length"])
        request = v1.BakeRequest(jobs=[v1.BakeJob(target=rails, count=n) for n in (500, 3)])
        self.assert_bits([x for piece in self.view.query(request) for x in piece.samples.value],
                         [x for piece in self.server.call("Bake", **request.to_dict())
                          for x in piece["samples"]["value"]])

    def test_the_past_a_match_clock_and_pinned_content(self):
        start = view_after(self.replica, self.server.put(
            ramp("lift", 1e9), {"name": "match", "clock": {}},
            clock_operations=[{"name": "match", "paused": True, "seek_ms": 250}]))
        edit = self.server.put(ramp("lift", 2e9), lead_ms=50)
        self.assertEqual(view_after(self.replica, edit, clock="match").value("lift"), (500,))
        pinned = view_after(self.replica, edit, clock="match", pinned=start)
        past = self.replica.at(start.stamp.server_ms, clock="match")
        self.assertEqual((pinned.value("lift"), past.value("lift")), ((250,), (250,)))

    def test_threads_may_share_names_and_views(self):
        want = self.server.sample(CAR, self.moment)["value"]
        with ThreadPoolExecutor(4) as pool:
            found = set(pool.map(
                lambda _: self.replica.at(self.moment["server_ms"]).move(CAR).position, range(999)))
        self.assertEqual(found, {tuple(want)})

    def test_failures_are_exceptions_with_the_reason(self):
        view = self.view
        for attempt, kind, reason in (
            (lambda: view.move("nothing"), LookupError, 'NOT_FOUND: .*"nothing"'),
            (lambda: view.move("coaster/rails"), curvecast.InvalidArgumentError, "coaster/rails"),
            (lambda: view.move(CAR + "\0x"), ValueError, "zero character"),
            (lambda: view.move(7), TypeError, "must be a str"),
            (lambda: view.nearest("coaster/rails", (1, 2)), ValueError, "dimensions"),
            (lambda: view.nearest("coaster/rails", (1, 2, 3), reach=1), ValueError, "both"),
            (lambda: view.start(CAR, scale=0), ValueError, "scale: must be positive"),
            (lambda: view.start(CAR, rotation=0.5), ValueError, "rotation: must have 4"),
            (lambda: view.start(CAR, translation=(1, 2)), ValueError, "translation: must have 3"),
            (lambda: view.query(v1.PublishRequest()), curvecast.Error, "Publish"),
            (lambda: self.replica.at(0), curvecast.Error, "OUT_OF_RANGE"),
            (lambda: curvecast.Instance.load(b"\xff"), ValueError, "INVALID_ARGUMENT"),
        ):
            with self.subTest(reason), self.assertRaisesRegex(kind, reason):
                attempt()

    def test_use_after_close_is_an_error(self):
        with (self.replica.at(self.moment["server_ms"]) as view, view.start(CAR) as car,
              curvecast.MoverSet("", 3) as cars, self.replica.relay() as relay):
            pass
        view.close()
        for attempt, name in (
            (lambda: view.move(CAR), "View"), (lambda: self.view.move(car), "Instance"),
            (lambda: cars.sample(self.view), "MoverSet"), (lambda: relay.received(b""), "Relay"),
        ):
            with self.assertRaisesRegex(curvecast.ClosedError, f"this {name} is closed"):
                attempt()

    def test_a_dropped_view_is_freed(self):
        number = self.replica.at(self.moment["server_ms"])._handle.value
        self.assertEqual(curvecast._library.lib.destroy(number), curvecast.Code.INVALID_ARGUMENT)
