"""Routes, trains and dollies come in, and what Blender cannot show outlasts an edit there."""

import json

import bpy
import numpy as np

from addon_case import LENGTH_TOLERANCE, AddonCase, from_ours, panel_text, press, settle
from real_server import ROOT
from test_import import PLACES, bring


class YardTest(AddonCase):
    def setUp(self):
        super().setUp()
        self.server.put(*json.loads((ROOT / "tests/runtime/yard.json").read_text())["assets"])
        self.scene.render.fps, self.scene.frame_start, self.scene.frame_end = 10, 0, 60

    def take_over(self, name):
        """Imports a spline, and publishes it under its own name."""
        obj = bring(name)
        self.scene.curvecast.folder, obj.curvecast.linked = name.partition("/")[0], True
        settle()
        press("overwrite")
        self.publish()
        return obj.data.splines[0]

    def spline(self, name):
        return self.server.get(name)["spec"]["spline"]

    def test_a_route_and_a_spline_with_a_junction_are_curves(self):
        self.assertEqual([point.co[:3] for point in bring("yard/siding").data.splines[0].points],
                         [(40, 0, 0), (40, 0, 30)])
        curve = bring("yard/to_siding").data.splines[0]
        places = np.array([point.co for point in curve.bezier_points])
        np.testing.assert_allclose(places[[0, -1]], [(0, 0, 0), (40, 0, 30)], atol=1e-4)
        self.assertAlmostEqual(curve.calc_length(), 70, delta=LENGTH_TOLERANCE)

    def test_carriages_and_drivers_are_empties(self):
        wagon, driver = bring("yard/wagon"), bring("yard/driver")
        self.scene.frame_set(40)
        np.testing.assert_allclose([wagon.location, driver.location], [(35, 0, 0), (16, 0, 0)],
                                   atol=0.02)

    def test_a_dolly_is_a_camera_that_sees_its_subject(self):
        obj = bring("film/dolly")
        self.scene.frame_set(40)
        projection = obj.calc_matrix_camera(bpy.context.evaluated_depsgraph_get(), x=16, y=9)
        for point, want in ((0, 0, 30), (0, 0)), ((0, 50 * np.tan(0.375), 30), (0, 1)):
            seen = np.array(projection @ obj.matrix_world.inverted()) @ [*from_ours(point)[0], 1]
            np.testing.assert_allclose(seen[:2] / seen[3], want, atol=1e-4)

    def test_a_2d_spline_keeps_its_channels_markers_and_junctions(self):
        before = self.spline("yard/main")
        main = self.take_over("yard/main")
        main.points.add(1)
        main.points[3].co, main.points[3].tilt = (120, 0, 0, 1), main.points[2].tilt
        self.take_over("yard/siding").points[1].co = (40, 0, 50, 1)
        self.publish()
        after = self.spline("yard/main")
        self.assertEqual([point["position"] for point in after["points"]],
                         [[0, 0], [60, 0], [100, 0], [120, 0]])
        self.assertEqual([point["channels"] for point in after["points"]],
                         [*(point["channels"] for point in before["points"]), {}])
        for field in "markers", "stepped_channels":
            self.assertEqual(after[field], before[field])
        self.assertEqual(self.spline("yard/siding")["points"][0]["on"]["marker"], "exit")
        self.assertEqual(self.server.sample("yard/to_siding", at=[90])["value"], [40, 50])

    def test_places_stay_where_they_were_when_points_are_numbered_anew(self):
        points = [{"position": place} for place in PLACES]
        points[2]["channels"], points[4]["channels"] = {"grip": 1}, {"grip": 0.5}
        points[0] = {"on": {"spline": "film/rail", "distance": 1}}
        self.server.put(
            {"name": "hill/road", "spline": {"points": points,
                                             "markers": [{"name": "top", "point": 3}]}},
            {"name": "hill/spur", "spline": {"points": [
                {"on": {"spline": "./road", "point": 2}}, {"position": [20, 0, 0]}]}},
            {"name": "hill/bus", "mover": {"spline": "./road", "speed": 1, "from_point": 1,
                                           "to_point": 4, "stops": [{"point": 3}]}})
        road = self.take_over("hill/road")
        for part in "handle_left", "co", "handle_right":
            getattr(road.bezier_points[-1], part).z += 3
        self.publish()

        new = self.spline("hill/road")
        self.assertGreater(len(new["points"]), 3 * len(PLACES) - 3)
        self.assertEqual(new["points"][0]["on"]["spline"], "film/rail")
        bus = self.server.get("hill/bus")["spec"]["mover"]
        named = [bus["from_point"], self.spline("hill/spur")["points"][0]["on"]["point"],
                 new["markers"][0]["point"], bus["stops"][0]["point"], bus["to_point"],
                 *(i for i, point in enumerate(new["points"]) if point["channels"])]
        np.testing.assert_allclose([new["points"][i]["position"] for i in named],
                                   [PLACES[i] for i in (1, 2, 3, 3, 4, 2, 4)], atol=1e-4)
        np.testing.assert_allclose(new["points"][-1]["position"], [-9, 6, -4], atol=1e-4)

    def test_two_junctions_are_not_put_on_one_point(self):
        ends = [{"on": {"spline": "./main", "distance": distance}} for distance in (10, 90)]
        self.server.put({"name": "yard/loop", "spline": {"kind": "LINEAR", "points": [
            *ends, {"position": [90, 900]}]}})
        curve = self.take_over("yard/loop").id_data
        curve.splines.clear()
        points = curve.splines.new("POLY").points
        points.add(1)
        points[0].co, points[1].co = (10, 0, 0, 1), (90, 0, 900, 1)
        settle()
        self.assertIn("on one point", panel_text())
        self.assertEqual(len(self.spline("yard/loop")["points"]), 3)
