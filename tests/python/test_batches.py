"""Batches, against the server's answers."""

import array
import copy

import numpy as np

import curvecast
from curvecast import Columns
from live_case import CAR, LiveCase, view_after
from real_server import rounded

RAILS = "coaster/rails"


class BatchesTest(LiveCase):
    def test_every_column_has_the_servers_bits_in_doubles_and_floats(self):
        at = np.linspace(-100, 30_000, 37)
        for name, own in ((CAR, "orientation"), ("platformer/hero", "heading")):
            want = self.server.sample(name, at=at.tolist())
            columns = ("position", "velocity", "direction", "distance", "done", own)
            doubles = self.view.sample_at(name, at, columns)
            floats = self.view.sample_at(name, at, columns, floats=True)
            self.assertEqual((len(floats), floats.position.dtype), (37, np.float32))
            for column in columns:
                values = want["value" if column == "position" else column]
                self.assert_bits(getattr(doubles, column).ravel(), values)
                self.assert_bits(getattr(floats, column).ravel(), rounded(values))

    def test_any_sequence_of_numbers_is_an_input(self):
        want = self.server.sample(RAILS, at=[0, 2, 4])["value"]
        for at in ([0, 2, 4], range(0, 6, 2), iter([0, 2, 4]), array.array("f", [0, 2, 4]),
                   np.arange(6.0)[::2], np.array([0, 2, 4]), np.array([0, 2, 4], ">f8"),
                   np.frombuffer(np.array([0.0, 2, 4]).tobytes())):
            self.assert_bits(self.view.sample_at(RAILS, at).position.ravel(), want)
        self.assertEqual(self.view.sample_at(RAILS, np.empty(0)).position.shape, (0, 3))

    def test_it_writes_into_the_callers_array_and_no_further(self):
        mine = np.full((3, 3), -1.0)
        out = self.view.sample_at(RAILS, [1, 2], out=Columns(position=mine))
        self.assert_bits(mine.ravel(), self.server.sample(RAILS, at=[1, 2])["value"] + [-1] * 3)
        self.assertEqual(out.position.shape, (2, 3))

    def test_arrays_that_do_not_fit_are_refused(self):
        rows = np.zeros((4, 3))
        for arrays, reason in (
            ({"position": rows[:1]}, "capacity|room|rows"),
            ({"position": np.zeros((4, 2))}, "dimensions"),
            ({"position": rows[::2]}, "contiguous"),
            ({"position": rows.astype(int)}, "format"),
            ({"position": rows, "direction": rows.astype("f")}, "format"),
            ({"position": rows, "orientation": rows.copy()}, "shape"),
            ({"position": rows, "direction": rows}, "overlap"),
            ({"position": rows, "colour": rows}, "must be among"),
        ):
            with self.subTest(reason), self.assertRaisesRegex(ValueError, reason):
                self.view.sample_at(RAILS, [1, 2], out=Columns(**arrays))
        with self.assertRaisesRegex(AttributeError, "not among the columns"):
            self.view.sample_at(RAILS, [1]).velocity

    def test_many_targets_at_once(self):
        want = self.server.sample(CAR, self.moment)["value"]
        targets = ["nothing", CAR, self.view.start(CAR, delay_ms=100)]
        for given in (targets, curvecast.Targets(targets)):
            out = self.view.sample_targets(given, skip_failures=True)
            self.assert_bits(out.position.ravel(), [0, 0, 0, *want, 60, 4, -40])
            self.assertEqual(out.failures, {0: curvecast.Code.NOT_FOUND})
            with self.assertRaises(curvecast.NotFoundError):
                self.view.sample_targets(given)

    def test_dropping_a_copy_of_targets_leaves_the_original(self):
        targets = curvecast.Targets([CAR])
        copy.deepcopy({"game state": targets})
        self.assert_bits(self.view.sample_targets(targets).position.ravel(),
                         self.view.move(CAR).position)

    def test_a_mover_set_grows_and_shrinks_with_the_catalog(self):
        fleet = curvecast.MoverSet("fleet", 3)
        self.assertEqual((fleet.sample(self.view).position.shape, fleet.names), ((0, 3), ()))
        names = [f"fleet/{i:03}" for i in range(100)]
        view = view_after(self.replica, self.server.put(*[
            {"name": name, "mover": {"spline": RAILS, "speed": 1 + i, "wrap": "LOOP"}}
            for i, name in enumerate(names)]))
        [want] = self.server.call("SampleScene", prefix="fleet",
                                  moment={"server_ms": view.stamp.server_ms})["groups"]
        self.assert_bits(fleet.sample(view).position.ravel(), want["samples"]["value"])
        self.assertEqual(fleet.names, tuple(names))
        view = view_after(self.replica, self.server.put(deletes=names[:98]))
        self.assertEqual(len(fleet.sample(view, out=Columns.allocate(5, 3))), 2)
        self.assertEqual(fleet.names, tuple(names[98:]))
