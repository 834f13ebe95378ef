"""A test case with an empty scene, a server, and ways to drive and read the add-on."""

import types
import unittest

import bpy
import numpy as np

from curvecast_live import live_link
from curvecast_live.live_link import link
from real_server import Server, eventually

LENGTH_TOLERANCE = 0.001
DEGREES_TOLERANCE = 0.1
WORST = {}


def from_ours(vectors):
    """Rows of (x, y, z) with +Y up, in Blender's axes."""
    x, y, z = np.reshape(vectors, (-1, 3)).astype(float).T
    return np.stack([x, -z, y], axis=1)


def preferences():
    return bpy.context.preferences.addons["curvecast_live"].preferences


def add_object(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    obj.curvecast.linked = True
    return obj


def add_spline(curve, kind, places, tilts=(), radii=(), closed=False, handles="AUTO"):
    spline = curve.splines.new(kind)
    points = spline.bezier_points if kind == "BEZIER" else spline.points
    points.add(len(places) - 1)
    spline.use_cyclic_u = closed
    for point, place in zip(points, places):
        point.co = place if kind == "BEZIER" else (*place, 1)
        if kind == "BEZIER":
            point.handle_left_type = point.handle_right_type = handles
    for name, values in (("tilt", tilts), ("radius", radii)):
        for point, value in zip(points, values):
            setattr(point, name, value)
    return spline


def add_curve(name, *spline, **options):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    add_spline(curve, *spline, **options)
    return add_object(name, curve)


def add_keys(obj, path, index, keys, interpolation="BEZIER", **options):
    animation = obj.animation_data or obj.animation_data_create()
    animation.action = animation.action or bpy.data.actions.new(obj.name)
    curve = animation.action.fcurves.new(path, index=index)
    for frame, value in keys:
        key = curve.keyframe_points.insert(frame, value)
        for name, option in {"interpolation": interpolation, **options}.items():
            setattr(key, name, option)
    curve.update()
    return curve


class _Layout:
    """Stands in for Blender's layout, which needs a window, and checks the names it is given."""

    def __init__(self):
        self.texts, self.buttons = [], {}

    def column(self, align=False):
        return self

    row = box = column

    def label(self, text, icon="NONE", translate=True):
        icons = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items
        assert icon in icons, icon
        self.texts.append(text)

    def prop(self, owner, name, **options):
        assert name in owner.bl_rna.properties, name

    def operator(self, name, **options):
        return self.buttons.setdefault(name.removeprefix("curvecast."), types.SimpleNamespace())


def _draw():
    layout = _Layout()
    bpy.types.CURVECAST_PT_sidebar.draw(types.SimpleNamespace(layout=layout), bpy.context)
    return layout


def panel_text():
    return " ".join(_draw().texts)


def press(button):
    getattr(bpy.ops.curvecast, button)(**vars(_draw().buttons[button]))


def run_until(condition, what):
    """Does what Blender's main loop would: evaluates the scene, and runs the timer."""
    def turn():
        bpy.context.view_layer.update()
        assert bpy.app.timers.is_registered(live_link.tick)
        live_link.tick()
        return condition()

    eventually(turn, what)


def settle():
    run_until(lambda: link.is_idle, "the link to be idle")


class AddonCase(unittest.TestCase):
    server_options = {}

    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.server = Server(self.addCleanup, **self.server_options)
        self.scene = bpy.context.scene
        chosen = preferences()
        chosen.url, chosen.author, chosen.token, chosen.authority = self.server.url, "Bea", "", ""
        press("live_link")

    def publish(self):
        settle()
        self.assertEqual([(name, entry.error, entry.conflict) for name, entry in
                          link.entries.items() if entry.error or entry.conflict], [])

    def names(self):
        assets = self.server.call("List")["assets"]
        return [asset["name"] for asset in assets if asset["name"] != "main"]

    def revision(self):
        return int(self.server.call("GetStatus")["stamp"]["revision"])

    def assert_within(self, what, differences, limit):
        worst = float(np.max(np.abs(differences)))
        WORST[what] = max(WORST.get(what, 0), worst)
        self.assertLessEqual(worst, limit, what)
