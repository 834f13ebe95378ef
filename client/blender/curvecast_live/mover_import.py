"""Bakes a mover or a dolly into an object, with a keyframe on each of the scene's frames."""

from typing import Any

import bpy
import numpy as np

from .curvecast import Client, v1
from .geometry import TO_BLENDER, Array, quaternion_about, quaternion_product
from .keyframes import TRANSFORMS, add_curves, make_camera, quaternion_keys
from .spline_sampling import in_3d
from .tolerance import Refusal

# Blender's camera looks along its -Z, with +Y up. This turns those to a mover's -Y and +Z.
_CAMERA_TO_MOVER = np.array([0, 0.5**0.5, 0.5**0.5, 0])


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

    camera = None
    if pieces[0].fov:
        camera = make_camera(label, frames, np.concatenate([piece.fov for piece in pieces]))
        turn = quaternion_product(turn, _CAMERA_TO_MOVER)
    obj = bpy.data.objects.new(label, camera)
    obj.empty_display_type, obj.rotation_mode = "ARROWS", "QUATERNION"
    add_curves(obj, "location", frames, position @ TO_BLENDER.T, TRANSFORMS)
    add_curves(obj, "rotation_quaternion", frames, quaternion_keys(turn), TRANSFORMS)
    return obj
