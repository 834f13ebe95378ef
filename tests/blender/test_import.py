"""Imported splines and movers, as Blender evaluates them, against the server."""

import bpy
import numpy as np

from addon_case import DEGREES_TOLERANCE, LENGTH_TOLERANCE, AddonCase, from_ours
from ribbon import differences, evaluated_ribbon

PLACES = [[0, 0, 0], [6, 2, 1], [9, -1, 7], [3, 5, 12], [-5, 1, 6], [-7, 0, 1], [-9, 3, -4]]


def bring(name):
    bpy.ops.curvecast.import_asset(asset=name)
    return bpy.context.object


class ImportTest(AddonCase):
    def test_splines_of_every_kind(self):
        self.server.put_examples("coaster")
        kinds = ("CATMULL_ROM", "LINEAR", "QUADRATIC", "CUBIC", "BEZIER", "HERMITE", "BSPLINE")
        for kind in kinds:
            points = [{"position": place, "tangent": tangent if kind == "HERMITE" else []}
                      for place, tangent in zip(PLACES, np.gradient(PLACES, axis=0).tolist())]
            points[0].update(roll=0, width_left=1, width_right=1)
            points[-1].update(roll=1, width_left=2, width_right=2)
            self.server.put({"name": kind, "spline": {"kind": kind, "points": points}})
        for name in (*kinds, "coaster/rails"):
            with self.subTest(name):
                obj = bring(name)
                gaps, widths, degrees = differences(self.server, name, *evaluated_ribbon(obj))
                self.assert_within("imported spline position", gaps, LENGTH_TOLERANCE)
                self.assert_within("imported spline width", widths, LENGTH_TOLERANCE)
                self.assert_within("imported spline tilt, degrees", degrees,
                                   DEGREES_TOLERANCE + 0.01)
                self.assertEqual(obj.data.splines[0].use_cyclic_u, name == "coaster/rails")

    def test_a_2d_spline_stands_upright(self):
        self.server.put({"name": "flat", "spline": {"kind": "LINEAR", "points": [
            {"position": [1, 2]}, {"position": [3, 4]}]}})
        self.assertEqual([point.co[:3] for point in bring("flat").data.splines[0].points],
                         [(1, 0, 2), (3, 0, 4)])

    def test_movers_are_baked_on_the_scenes_frames(self):
        self.server.put_examples("coaster", "platformer")
        self.scene.render.fps, self.scene.frame_start, self.scene.frame_end = 10, 3, 150
        frames = range(3, 151)
        for name, forward in (("coaster/front_car", (0, -1, 0)), ("platformer/hero", (1, 0, 0))):
            obj, matrices = bring(name), []
            for frame in frames:
                self.scene.frame_set(frame)
                matrices.append(np.array(obj.matrix_world)[:3])
            matrices = np.array(matrices)
            want = self.server.sample(name, at=[100 * frame for frame in frames])

            def column(name):
                rows = np.reshape(want[name], (len(frames), -1))
                return from_ours(np.pad(rows, ((0, 0), (0, 3 - rows.shape[1]))))

            self.assert_within("imported mover position", matrices[..., 3] - column("value"), 1e-4)
            self.assert_within("imported mover axes",
                               matrices[..., :3] @ forward - column("direction"), 1e-5)
            if want["up"]:
                self.assert_within("imported mover axes", matrices[..., 2] - column("up"), 1e-5)

    def test_a_failure_gives_the_reason_and_adds_nothing(self):
        self.server.put({"name": "line", "spline": {"points": [{"position": [0]}] * 2}})
        for name, reason in (("nothing", "NOT_FOUND"), ("main", "neither"), ("line", "is 1D")):
            with self.assertRaisesRegex(RuntimeError, reason):
                bring(name)
        self.assertEqual(len(bpy.data.objects), 0)
