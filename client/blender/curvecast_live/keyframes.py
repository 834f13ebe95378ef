"""Gives objects and cameras a keyframe on each of a row of frames."""

from typing import Any

import bpy
import numpy as np

from .geometry import Array, dot

TRANSFORMS = "Object Transforms"


def add_curves(animated: Any, path: str, frames: Array, rows: Array, group: str = "") -> None:
    animation = animated.animation_data or animated.animation_data_create()
    animation.action = animation.action or bpy.data.actions.new(animated.name)
    for index, values in enumerate(rows.T):
        curve = animation.action.fcurves.new(path, index=index, action_group=group)
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", np.stack([frames, values], axis=1).ravel().tolist())
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
        curve.update()


def quaternion_keys(turns: Array) -> Array:
    """Rows (x, y, z, w) as Blender has them: (w, x, y, z)."""
    keys = np.roll(turns, 1, axis=1)
    # Blender interpolates each component, so neighbours must have the same sign.
    keys[1:] *= np.cumprod(np.where(dot(keys[1:], keys[:-1]) < 0, -1, 1), axis=0)
    return keys


def make_camera(label: str, frames: Array, fov: Array) -> Any:
    camera = bpy.data.cameras.new(label)
    camera.sensor_fit = "VERTICAL"
    lens = camera.sensor_height / 2 / np.tan(fov / 2)
    camera.lens = lens[0]
    if (lens != lens[0]).any():
        add_curves(camera, "lens", frames, lens[:, None])
    return camera
