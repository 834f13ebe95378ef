"""The CPU time of copying an object on the main thread, and of fitting it. bench.sh runs it."""

import math
import time

import bpy
import numpy as np

from addon_case import AddonCase, add_curve, add_keys, add_object
from curvecast_live import jobs, settings

TURNS = 3


class Bench(AddonCase):
    def report(self, title, obj):
        bpy.context.view_layer.update()
        client = settings.make_client(*settings.connection())
        main_ms = background_ms = math.inf
        for _ in range(TURNS):
            start = time.thread_time()
            make_assets = jobs.prepare(jobs.copy_object(self.scene, obj))
            copied = time.thread_time()
            assets = make_assets(client)
            main_ms = min(main_ms, 1000 * (copied - start))
            background_ms = min(background_ms, 1000 * (time.thread_time() - copied))
        counts = [len(each.track.keys if each.track else each.spline.points) for each in assets]
        print(f"{title}: copying {main_ms:.1f} ms, fitting {background_ms:.0f} ms, "
              f"{counts} points or keys")

    def test_curves(self):
        for count in (10, 200):
            turn = np.arange(count)
            places = np.stack([5 * turn, 4 * np.sin(turn), 2 * np.cos(0.7 * turn)], axis=1)
            obj = add_curve(f"road{count}", "BEZIER", places.tolist(), np.sin(turn) / 2)
            self.report(f"A banked curve of {count} points", obj)

    def test_keyframes(self):
        for count in (10, 200):
            obj = add_object(f"box{count}")
            for path in ("location", "rotation_euler"):
                for index in range(3):
                    keys = [(10 * i, math.sin(i + index)) for i in range(count)]
                    add_keys(obj, path, index, keys)
            self.report(f"Six channels of {count} keys", obj)
