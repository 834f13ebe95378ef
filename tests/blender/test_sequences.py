"""An imported sequence, as Blender evaluates it, against closed forms."""

import json
import math

import numpy as np
from mathutils import Vector

from addon_case import AddonCase, add_keys, add_object, from_ours
from real_server import ROOT
from test_import import bring


def assert_at(got, ours):
    np.testing.assert_allclose(got, from_ours(ours)[0], atol=1e-4)


class SequenceTest(AddonCase):
    def setUp(self):
        super().setUp()
        self.server.put(*json.loads((ROOT / "tests/runtime/cutscene.json").read_text())["assets"])
        self.scene.render.fps, self.scene.frame_start, self.scene.frame_end = 10, 0, 60
        self.scene.timeline_markers.clear()

    def bring_at_three_seconds(self, name):
        whole = bring(name)
        self.scene.frame_set(30)
        return {obj.name: obj for obj in whole.children_recursive}

    def test_nodes_are_parented_objects(self):
        objects = self.bring_at_three_seconds("intro/scene")
        self.assertEqual({name: obj.parent.name for name, obj in objects.items()}, {
            "car": "scene", "wide": "scene", "red flag": "car", "chase": "car", "lamp": "chase"})
        flag = objects["red flag"]
        # The car heads along +X, so its own +X is the world's -Z. The flag has rolled by 0.8.
        for own, want in (((0, 0, 0), (19, 2, 0)), ((0, 0, 1), (22, 2, 0)),
                          ((0, 1, 0), (19, 2 + 2 * math.cos(0.8), 2 * math.sin(0.8)))):
            assert_at(flag.matrix_world @ Vector(from_ours(own)[0]), want)
        assert_at(objects["lamp"].matrix_world.translation, (15, 5, 1))
        np.testing.assert_allclose(flag["tint"][:], (0.75, 0.375, 0.1875), atol=1e-6)
        self.assertIsNone(objects["wide"].animation_data)

    def test_cuts_switch_between_cameras(self):
        objects = self.bring_at_three_seconds("intro/scene")
        chase, wide = objects["chase"], objects["wide"]
        self.assertEqual(self.scene.camera, chase)
        assert_at(chase.matrix_world @ Vector((0, 1, -2)), (14, 4, 0))
        np.testing.assert_allclose([chase.data.angle_y, wide.data.angle_y, wide.data.clip_end],
                                   (0.8125, 0.5, 500), atol=1e-5)
        self.scene.frame_set(19)
        self.assertEqual(self.scene.camera, wide)
        self.assertEqual({marker.name: marker.frame for marker in self.scene.timeline_markers},
                         {"wide": 0, "chase": 20, "horn": 25})

    def test_a_property_may_have_any_name_that_blender_can_hold(self):
        names = ('say "a\\b"', "curvecast", "x" * 64)
        clips = [{"asset": "intro/wave", "drives": {"property": name}} for name in names]
        self.server.put({"name": "odd", "sequence": {"clips": clips}})
        flag = self.bring_at_three_seconds("odd")["red flag"]
        self.assertEqual(list(flag.keys()), [names[0]])
        self.assertAlmostEqual(flag[names[0]], 0.6, delta=1e-6)

    def test_an_edit_in_blender_keeps_what_a_track_drives(self):
        curve = add_keys(add_object("door"), "location", 0, [(0, 0), (10, 1)], "LINEAR")
        self.publish()
        spec = self.server.get("blender/door/translation")["spec"]
        spec["track"]["drives"] = drives = {"node": "gate", "property": "translation"}
        self.server.put(spec)
        curve.keyframe_points[1].co.y = 5
        curve.id_data.update_tag()
        self.publish()
        track = self.server.get("blender/door/translation")["spec"]["track"]
        self.assertEqual((track["keys"][-1]["value"][0], track["drives"]), (5, drives))
