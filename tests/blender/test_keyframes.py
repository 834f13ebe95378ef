"""Published tracks, against fcurve.evaluate and matrix_world."""

import itertools
import math

import bpy
import mathutils
import numpy as np

from addon_case import (DEGREES_TOLERANCE, LENGTH_TOLERANCE, AddonCase, add_keys, add_object,
                        from_ours, panel_text, settle)

EASES = "SINE QUAD CUBIC QUART QUINT EXPO CIRC BACK BOUNCE ELASTIC".split()
# Off the keys, where the instant of a jump would depend on rounding.
FRAMES = np.arange(-3, 65, 1 / 8) + 1 / 64


class KeyframesTest(AddonCase):
    def values(self, obj, part, frames=FRAMES):
        times = np.multiply(frames, 1000 * self.scene.render.fps_base / self.scene.render.fps)
        found = self.server.sample(f"blender/{obj.name}/{part}", at=times.tolist(),
                                   all_columns=False)
        return np.reshape(found["value"], (len(frames), -1))

    def keys(self, obj, part):
        return self.server.get(f"blender/{obj.name}/{part}")["spec"]["track"]["keys"]

    def assert_matches_world(self, obj):
        parts = [self.values(obj, part) for part in ("translation", "rotation", "scale")]
        rows = []
        for frame, place, (x, y, z, w), size in zip(FRAMES, from_ours(parts[0]), *parts[1:]):
            self.scene.frame_set(math.floor(frame), subframe=frame % 1)
            want_place, want_turn, want_size = obj.matrix_world.decompose()
            turn = want_turn.rotation_difference(mathutils.Quaternion((w, x, -z, y)))
            rows.append((np.linalg.norm(place - want_place),
                         math.degrees(2 * math.asin(min(1, math.hypot(*turn[1:])))),
                         np.linalg.norm(size[[0, 2, 1]] - want_size)))
        places, turns, sizes = np.transpose(rows)
        self.assert_within("position against matrix_world", places, LENGTH_TOLERANCE)
        self.assert_within("rotation against matrix_world, degrees", turns, DEGREES_TOLERANCE)
        self.assert_within("scale against matrix_world", sizes, LENGTH_TOLERANCE)

    def assert_matches_curve(self, obj, curve, frames, exact):
        found = self.values(obj, "translation", frames)[:, 0]
        self.assert_within(f"{'exact' if exact else 'fitted'} keys against fcurve.evaluate",
                           found - [curve.evaluate(frame) for frame in frames],
                           2e-5 if exact else LENGTH_TOLERANCE)

    def test_every_interpolation_alone_and_beside_another(self):
        cases = [(kind, {}) for kind in ("CONSTANT", "LINEAR", "BEZIER")]
        cases += [(kind, {"easing": easing}) for kind, easing in
                  itertools.product(EASES, ("AUTO", "EASE_IN", "EASE_OUT", "EASE_IN_OUT"))]
        cases += [("BACK", {"back": 4})]
        cases += [("ELASTIC", {"amplitude": amplitude, "period": period, "easing": easing})
                  for amplitude, period in ((0, 0), (9, 7))
                  for easing in ("EASE_IN", "EASE_OUT", "EASE_IN_OUT")]
        obj = add_object("box")
        for beside in (False, True):
            # One long curve has a stretch of 32 frames for each case.
            obj.animation_data_clear()
            values = itertools.cycle((0, 5, -2))
            curve = add_keys(obj, "location", 0,
                             [(32 * i, next(values)) for i in range(len(cases) + 1)])
            for key, (kind, options) in zip(curve.keyframe_points, cases):
                for name, option in {"interpolation": kind, **options}.items():
                    setattr(key, name, option)
            if beside:
                add_keys(obj, "location", 1, [(32 * i + 7, i % 2) for i in range(len(cases))])
            self.publish()
            for i, (kind, options) in enumerate(cases):
                exact = not (beside or kind in ("EXPO", "ELASTIC") or "back" in options)
                with self.subTest(kind, beside=beside, **options):
                    # An elastic curve jumps just after its key.
                    frames = 32 * i + np.arange(0, 32, 1 / 32) + (kind == "ELASTIC") / 64
                    self.assert_matches_curve(obj, curve, frames, exact)

    def test_handles_of_any_length(self):
        obj = add_object("box")
        curve = add_keys(obj, "location", 0, [(0, 0), (20, 4), (40, -1), (60, 2)],
                         handle_left_type="FREE", handle_right_type="FREE")
        first, second, third, _ = curve.keyframe_points
        first.handle_right, second.handle_left = (17, 6), (18, 1)
        second.handle_right, third.handle_left = (70, 9), (25, 0)
        self.publish()
        self.assertEqual([key["interp"] for key in self.keys(obj, "translation")[:-1]],
                         ["HERMITE"] * 3)
        self.assert_matches_curve(obj, curve, FRAMES, exact=True)
        third.handle_right = (40, 3)
        add_keys(obj, "location", 2, [(0, 0), (20, 3)])
        self.publish()
        self.assert_matches_curve(obj, curve, FRAMES, exact=False)

    def test_every_rotation_mode_with_a_parent_and_deltas(self):
        parent = add_object("parent")
        parent.curvecast.linked = False
        parent.location, parent.rotation_euler, parent.scale = (1, 2, 3), (0.3, 1, -2), (2, 2, 2)
        for mode in ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION", "AXIS_ANGLE"):
            obj = add_object(mode)
            obj.rotation_mode, obj.parent = mode, parent
            obj.delta_location, obj.delta_scale = (0, 1, 0), (1, 2, 3)
            obj.delta_rotation_euler, obj.delta_rotation_quaternion = (0.5, 1, 0), (2, 1, 0, 1)
            path = "rotation_euler" if len(mode) == 3 else f"rotation_{mode.lower()}"
            add_keys(obj, path, 0, [(1, 1), (25, 7), (60, -1)])
            add_keys(obj, path, 1, [(1, 0.5), (40, 2)], "LINEAR")
            add_keys(obj, path, 2, [(10, 1), (30, -1), (50, 0)], "CONSTANT")
            add_keys(obj, "location", 1, [(1, 0), (33, 9)], "BOUNCE")
            add_keys(obj, "scale", 2, [(5, 1), (45, 3)])
            self.publish()
            with self.subTest(mode):
                self.assert_matches_world(obj)
            obj.curvecast.linked = False

    def test_turns_about_one_axis(self):
        obj = add_object("door")
        obj.rotation_euler.x = 0.4
        curve = add_keys(obj, "rotation_euler", 2, [(0, 0), (20, 2), (30, 0), (60, 4 * math.pi)],
                         "LINEAR")
        curve.keyframe_points[1].interpolation = "BACK"
        self.publish()
        self.assertEqual([(key["interp"], key["ease"]) for key in self.keys(obj, "rotation")[:3]],
                         [("LINEAR", "NONE"), ("EASED", "BACK_OUT"), ("HERMITE", "NONE")])
        self.assert_matches_world(obj)

    def test_cycles_become_wraps(self):
        obj = add_object("box")
        add_keys(obj, "location", 0, [(4, 0), (9, 2), (20, 1)]).modifiers.new("CYCLES")
        mirror = add_keys(obj, "scale", 1, [(2, 1), (13, 2)]).modifiers.new("CYCLES")
        mirror.mode_before = mirror.mode_after = "MIRROR"
        self.publish()
        self.assert_matches_world(obj)

    def test_a_new_key_and_the_frame_rate_are_published_but_scrubbing_is_not(self):
        obj = add_object("box")
        obj.keyframe_insert("location", frame=0)
        self.publish()
        obj.location.z = 2
        obj.keyframe_insert("location", frame=48)
        self.publish()
        self.assertEqual([(key["time_ms"], key["value"]) for key in self.keys(obj, "translation")],
                         [(0, [0, 0, 0]), (2000, [0, 2, 0])])
        obj.animation_data.action.fcurves[2].keyframe_points[1].co.y = 7
        self.publish()
        self.assertEqual(self.keys(obj, "translation")[1]["value"], [0, 7, 0])
        self.scene.render.fps, self.scene.render.fps_base = 30, 1.25 / 2
        self.publish()
        self.assertAlmostEqual(self.keys(obj, "translation")[1]["time_ms"], 1000)
        before = self.revision()
        self.scene.frame_set(17)
        obj.update_tag()
        self.publish()
        self.assertEqual(self.revision(), before)

    def test_what_cannot_be_held_is_refused_with_the_reason(self):
        keys = [(0, 0), (10, 1)]
        add_object("tracking").constraints.new("LIMIT_LOCATION")
        add_object("driven").driver_add("location", 0)
        add_keys(add_object("noisy"), "location", 0, keys).modifiers.new("NOISE")
        add_keys(add_object("endless"), "location", 0, keys).extrapolation = "LINEAR"
        add_object("child").parent = bpy.data.objects["noisy"]
        stretched = add_object("stretched")
        stretched.scale.x = 2
        add_object("sheared").parent = stretched
        settle()
        for reason in ("a constraint", "a driver", "a modifier other than", "linear extrapolation",
                       '"noisy" moves', "scaled unevenly"):
            self.assertIn(reason, panel_text())
        self.assertEqual({name.split("/")[1] for name in self.names()}, {"stretched"})
