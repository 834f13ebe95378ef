"""Sequences, against closed forms."""

import json
import math
import os
import subprocess
import unittest

import numpy as np

import curvecast
from curvecast import v1
from live_case import view_after
from real_server import ROOT, Server
from test_routes import assert_near

SCENE = "intro/scene"


class SequenceTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = Server(cls.addClassCleanup)
        assets = json.loads((ROOT / "tests/runtime/cutscene.json").read_text())["assets"]
        published = cls.server.put(*assets, {"name": "empty", "sequence": {}})
        replica = curvecast.Replica.connect(cls.server.url)
        cls.addClassCleanup(replica.close)
        cls.view = view_after(replica, published)

    def held_at(self, time_ms, **options):
        return self.view.start(SCENE, from_ms=time_ms, rate=0, **options)

    def test_a_pose_has_the_nodes_the_properties_and_the_live_camera(self):
        pose = self.view.pose(self.held_at(3000))
        self.assertEqual(pose.nodes[:3],
                         (("red flag", 1, False), ("car", None, False), ("wide", None, True)))
        self.assertEqual((pose.time_ms, pose.done, pose.camera, pose.fov), (3000, False, 3, 0.8125))
        assert_near(pose.translation[pose.row_of("car")], (20, 0, 0))
        assert_near(pose.rotation[0], (0, 0, math.sin(0.4), math.cos(0.4)))
        assert_near(pose.scale[0], (1, 2, 3))
        self.assertEqual(pose.properties,
                         {("red flag", "tint"): (0.75, 0.375, 0.1875), ("chase", "fov"): (0.8125,)})
        self.assertRaisesRegex(curvecast.NotFoundError, "bus", pose.row_of, "bus")
        for call in self.view.pose, lambda name: self.view.poses_at(name, [0]):
            self.assertRaisesRegex(curvecast.InvalidArgumentError, "not a seq", call, "intro/car")

    def test_a_pose_is_filled_again_until_its_rows_change(self):
        pose = curvecast.Pose(world=True, matrices=True, floats=True)
        translation = self.view.pose(SCENE, out=pose).translation
        self.view.pose(self.held_at(3000, rotation=(0, 1, 0, 0), translation=(0, 0, 7)), out=pose)
        self.assertIs(pose.translation, translation)
        self.assertEqual(translation.dtype, np.float32)
        assert_near([translation[0], pose.matrix[0, 12:15]], [(-19, 2, 7)] * 2)
        self.view.pose("empty", out=pose)
        self.assertEqual((pose.nodes, pose.rotation.shape, pose.camera), ((), (0, 4), None))

    def test_samples_pick_nodes_in_the_world(self):
        poses = self.view.poses_at(SCENE, np.array([0, 3000]), nodes=["lamp", "red flag"],
                                   world=True, matrices=True)
        self.assertEqual((poses.nodes, poses.camera), (("lamp", "red flag"), ("wide", "chase")))
        assert_near(poses.translation, [[(-5, 5, 1), (-1, 2, 0)], [(15, 5, 1), (19, 2, 0)]])
        assert_near(poses.matrix[..., 12:15], poses.translation)
        assert_near(poses.fov, (0.5, 0.8125))
        assert_near(poses.properties["red flag", "tint"], [(0, 0, 0), (0.75, 0.375, 0.1875)])
        self.assertEqual(self.view.poses_at("empty", [0, 1]).translation.size, 0)

    def test_a_bake_is_joined_from_its_pieces(self):
        for floats in False, True:
            job = v1.BakeJob(target=v1.Target(name=SCENE), from_=1000, to=11_000, count=20_001,
                             nodes=["chase"], world=True, floats=floats)
            pieces = list(self.view.query(v1.BakeRequest(jobs=[job])))
            self.assertGreater(len(pieces), 1)
            poses = curvecast.Poses.from_bake(pieces)
            np.testing.assert_allclose(poses.translation[:, 0, 0], np.linspace(-8, 92, 20_001),
                                       atol=1e-5)
            self.assertEqual(poses.properties["chase", "fov"].shape, (20_001, 1))

    def test_poses_need_no_numpy(self):
        script = f"""
import curvecast
with curvecast.Replica.connect("{self.server.url}") as replica:
    view = replica.at(replica.now_ms())
    print(view.pose("{SCENE}").scale[0, 2], view.poses_at("{SCENE}", [0, 1]).scale[1, 0, 1])"""
        printed = subprocess.check_output([os.environ["BARE_PYTHON"], "-I", "-c", script])
        self.assertEqual(printed, b"3.0 2.0\n")
