"""Published splines, against the meshes that Blender evaluates."""

import math

import bpy
import numpy as np

from addon_case import (DEGREES_TOLERANCE, LENGTH_TOLERANCE, AddonCase, add_curve, add_spline,
                        panel_text, settle)
from ribbon import differences, evaluated_ribbon

PLACES = [(0, 0, 0), (6, 1, 2), (9, 7, -1), (3, 12, 5), (-5, 6, 1)]
TILTS = [0, 0.8, -0.5, 2.5, 0.3]
RADII = [1, 2, 0.5, 1.5, 1]


class CurvesTest(AddonCase):
    def assert_matches(self, obj, name=None, rows=slice(None)):
        centres, ups = evaluated_ribbon(obj)
        gaps, widths, degrees = differences(self.server, name or f"blender/{obj.name}",
                                            centres[rows], ups[rows])
        self.assert_within("spline position", gaps, 2e-5)
        self.assert_within("spline width", widths, LENGTH_TOLERANCE + 2e-5)
        self.assert_within("spline tilt, degrees", degrees, DEGREES_TOLERANCE + 0.01)

    def test_every_kind_twist_and_interpolation(self):
        obj = add_curve("road", "POLY", PLACES)
        for kind, handles, closed, twist, interpolation in (
            ("BEZIER", "AUTO", False, "MINIMUM", "LINEAR"),
            ("BEZIER", "AUTO", True, "MINIMUM", "EASE"),
            ("BEZIER", "AUTO", True, "Z_UP", "CARDINAL"),
            ("BEZIER", "AUTO", False, "TANGENT", "BSPLINE"),
            ("BEZIER", "VECTOR", True, "MINIMUM", "LINEAR"),
            ("POLY", "", False, "MINIMUM", "LINEAR"),
            ("POLY", "", True, "MINIMUM", "LINEAR"),
            ("POLY", "", True, "Z_UP", "LINEAR"),
        ):
            with self.subTest(kind=kind, handles=handles, closed=closed, twist=twist):
                obj.data.splines.clear()
                spline = add_spline(obj.data, kind, PLACES, TILTS, RADII, closed, handles)
                spline.tilt_interpolation = spline.radius_interpolation = interpolation
                obj.data.twist_mode = twist
                self.publish()
                self.assert_matches(obj)
                published = self.server.get("blender/road")["spec"]["spline"]
                self.assertEqual(published["closed"], closed)

    def test_between_the_points_of_a_poly(self):
        add_curve("lane", "POLY", [(x, 0, 0) for x in (0, 4, 5, 12, 13)], TILTS, RADII)
        self.publish()
        at = np.linspace(0, 13, 2601)
        found = self.server.sample("blender/lane", at=at.tolist())
        roll, width = (np.interp(at, (0, 4, 5, 12, 13), values) for values in (TILTS, RADII))
        self.assert_within("poly tilt between points, degrees", np.degrees(found["roll"] - roll),
                           DEGREES_TOLERANCE)
        self.assert_within("poly width between points", found["width_left"] - width,
                           LENGTH_TOLERANCE)

    def test_a_vertical_loop_a_flat_curve_and_a_finer_resolution(self):
        angles = np.linspace(0, 2 * math.pi, 6, endpoint=False)
        loop = add_curve("loop", "BEZIER", [(5 * math.sin(a), 0, 5 * math.cos(a)) for a in angles],
                         closed=True)
        flat = add_curve("flat", "BEZIER", PLACES, TILTS)
        flat.data.dimensions, flat.data.fill_mode = "2D", "NONE"
        fine = add_curve("fine", "BEZIER", PLACES, TILTS, RADII, True)
        fine.data.resolution_u = 48
        self.publish()
        for obj in (loop, flat, fine):
            with self.subTest(obj.name):
                self.assert_matches(obj)

    def test_blenders_own_curves_and_random_ones(self):
        bpy.ops.curve.primitive_bezier_circle_add()
        bpy.ops.curve.primitive_bezier_curve_add()
        add_curve("pole", "BEZIER", [(0, 0, 0), (0, 0, 4), (1, 0, 8)])
        add_curve("handleless", "BEZIER", PLACES, TILTS)
        for point in bpy.data.curves["handleless"].splines[0].bezier_points:
            point.handle_left_type = point.handle_right_type = "FREE"
            point.handle_left = point.handle_right = point.co
        rng = np.random.default_rng(1)
        for i in range(6):
            places = np.add(PLACES, rng.uniform(-2, 2, (5, 3)))
            obj = add_curve(f"random{i}", "BEZIER", places.tolist(), rng.uniform(-3, 3, 5),
                            rng.uniform(0.2, 3, 5), closed=i % 2 == 0)
            obj.data.twist_smooth = i // 4
            point = obj.data.splines[0].bezier_points[1]
            point.handle_right_type = "VECTOR"
        for obj in bpy.data.objects:
            obj.curvecast.linked = True
        self.publish()
        for obj in bpy.data.objects:
            with self.subTest(obj.name):
                self.assert_matches(obj)
        circle = self.server.get("blender/BezierCircle")["spec"]["spline"]
        self.assertEqual(len(circle["points"]), 12)

    def test_a_plain_curve_keeps_its_points_in_our_axes(self):
        add_curve("lane", "POLY", [(1, 2, 3), (4, 2, 3)]).curvecast.half_width = 2.5
        self.publish()
        self.assertEqual(self.server.get("blender/lane")["spec"]["spline"]["points"], [
            {"position": [x, 3, -2], "tangent": [], "channels": {}, "roll": 0, "width_left": 2.5,
             "width_right": 2.5} for x in (1, 4)])

    def test_the_objects_transform_and_its_parents(self):
        obj = add_curve("road", "BEZIER", PLACES, TILTS, RADII)
        obj.parent = bpy.data.objects.new("parent", None)
        bpy.context.collection.objects.link(obj.parent)
        self.publish()
        for moved, scale in ((obj, (2, 2, 2)), (obj.parent, (-0.5, 0.5, 0.5))):
            moved.location, moved.rotation_euler, moved.scale = (3, -4, 5), (1.2, 0.4, 2), scale
            self.publish()
            self.assert_matches(obj)

    def test_uneven_scale_stretches_the_road(self):
        add_curve("lane", "POLY", [(0, 0, 0), (1, 0, 0)], [math.pi / 4] * 2).scale = (7, 3, 4)
        self.publish()
        found = self.server.sample("blender/lane", at=[3])
        np.testing.assert_allclose([*found["value"], *found["width_left"], *found["roll"]],
                                   [3, 0, 0, 5 / math.sqrt(2), math.atan2(4, 3)], atol=1e-5)

    def test_several_splines_come_and_go(self):
        obj = add_curve("road", "BEZIER", PLACES, TILTS, RADII)
        second = add_spline(obj.data, "POLY", PLACES[1:], TILTS, closed=True)
        add_spline(obj.data, "POLY", PLACES[:1])
        self.publish()
        self.assertEqual(self.names(), ["blender/road", "blender/road.2"])
        self.assert_matches(obj, rows=slice(49))
        self.assert_matches(obj, "blender/road.2", slice(49, 53))
        obj.data.splines.remove(second)
        self.publish()
        self.assertEqual(self.names(), ["blender/road"])

    def test_edits_in_edit_mode(self):
        obj = add_curve("road", "BEZIER", PLACES)
        self.publish()
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.curve.select_all(action="DESELECT")
        bpy.ops.curve.de_select_last()
        bpy.ops.curve.extrude()
        self.publish()
        bpy.ops.transform.translate(value=(-3, -3, 2))
        bpy.ops.curve.radius_set(radius=3)
        obj.data.splines[0].bezier_points[2].tilt = 1
        self.publish()
        self.assertEqual(obj.mode, "EDIT")
        last = self.server.get("blender/road")["spec"]["spline"]["points"][-1]
        np.testing.assert_allclose([*last["position"], last["width_left"]], [-8, 3, -3, 3], 1e-5)
        bpy.ops.object.mode_set(mode="OBJECT")
        self.assert_matches(obj)

    def test_a_path_that_goes_there_and_back(self):
        add_curve("lift", "POLY", [(0, 0, 0), (0, 4, 0), (0, 0, 0)])
        add_curve("shuttle", "POLY", [(0, 0, 0), (3, 0, 0)], closed=True)
        add_curve("swing", "BEZIER", [(0, 0, 0), (0, 4, 0), (0, 0, 0)])
        self.publish()
        for name in ("lift", "shuttle", "swing"):
            found = self.server.sample(f"blender/{name}", at=[1])
            self.assertAlmostEqual(math.hypot(*found["value"]), 1, places=5)

    def test_doubled_points_and_a_radius_of_zero(self):
        add_curve("lane", "POLY", [(0, 0, 0), (0, 0, 0), (4, 0, 0)], radii=[0, 0, 2])
        self.publish()
        found = self.server.sample("blender/lane", at=[0, 1, 4])
        np.testing.assert_allclose(found["width_left"], [0, 0.5, 2], atol=LENGTH_TOLERANCE)

    def test_what_cannot_be_held_is_refused_with_the_reason(self):
        add_curve("nurbs", "NURBS", PLACES)
        add_curve("hooked", "BEZIER", PLACES).modifiers.new("Pull", "HOOK")
        add_curve("squashed", "BEZIER", PLACES).scale.z = 0
        add_curve("a//b", "POLY", PLACES)
        add_curve("good", "POLY", PLACES)
        settle()
        for reason in ("not NURBS", '"Pull" moves its points', "scale is 0", "blender/a//b"):
            self.assertIn(reason, panel_text())
        self.assertEqual(self.names(), ["blender/good"])
