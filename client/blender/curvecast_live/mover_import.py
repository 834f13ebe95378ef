"""Bakes a mover or a dolly into an object, with a keyframe on each of the scene's frames."""

from typing import Any

import bpy
import numpy as np

from .curvecast import Client, v1
from .geometry import TO_BLENDER, Array, dot, quaternion_about, quaternion_product
from .spline_sampling import in_3d
from .tolerance import Refusal

# Blender's camera looks along its -Z, with +Y up. This turns those to a mover's -Y and +Z.
_CAMERA_TO_MOVER = np.array([0, 0.5**0.5, 0.5**0.5, 0])


def _add_curves(animated: Any, path: str, frames: Array, rows: Array, group: str = "") -> None:
    animation = animated.animation_data or animated.animation_data_create()
    animation.action = animation.action or bpy.data.actions.new(animated.name)
    for index, values in enumerate(rows.T):
        curve = animation.action.fcurves.new(path, index=index, action_group=group)
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", np.stack([frames, values], axis=1).ravel().tolist())
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
        curve.update()


def _make_camera(label: str, frames: Array, fov: Array) -> Any:
    camera = bpy.data.cameras.new(label)
    camera.sensor_fit = "VERTICAL"
    lens = camera.sensor_height / 2 / np.tan(fov / 2)
    camera.lens = lens[0]
    if (lens != lens[0]).any():
        _add_curves(camera, "lens", frames, lens[:, None])
    return camera


def import_mover(client: Client, name: str, label: str, frames: Array, frame_ms: float) -> Any:
    """An empty for a mover, and a camera for a dolly. `frames` are in a row."""
    job = v1.BakeJob(target=v1.Target(name=name), from_=frames[0] * frame_ms,
                     to=frames[-1] * frame_ms, count=len(frames), all_columns=True)
    pieces = [piece.samples for piece in client.bake(jobs=[job]) if piece.samples]
    dimensions = pieces[0].dimensions
    if dimensions not in (2, 3):
        raise Refusal(f"Only a 2D or 3D mover can be an object, and this one is {dimensions}D.")
    position = in_3d(np.concatenate([piece.value for piece in pieces]).reshape(-1, dimensions))
    if dimensions == 2:
        heading = np.concatenate([piece.heading for piece in pieces])
        turn = quaternion_about(np.array([0.0, 0, 1]), heading)
    else:
        turn = np.concatenate([piece.orientation for piece in pieces]).reshape(-1, 4)
    turn[:, :3] = turn[:, :3] @ TO_BLENDER.T
    # Blender interpolates each component, so neighbours must have the same sign.
    turn[1:] *= np.cumprod(np.where(dot(turn[1:], turn[:-1]) < 0, -1, 1), axis=0)

    camera = None
    if pieces[0].fov:
        camera = _make_camera(label, frames, np.concatenate([piece.fov for piece in pieces]))
        turn = quaternion_product(turn, _CAMERA_TO_MOVER)
    obj = bpy.data.objects.new(label, camera)
    obj.empty_display_type, obj.rotation_mode = "ARROWS", "QUATERNION"
    _add_curves(obj, "location", frames, position @ TO_BLENDER.T, "Object Transforms")
    _add_curves(obj, "rotation_quaternion", frames, np.roll(turn, 1, axis=1), "Object Transforms")
    return obj
