"""Bakes a mover into an action, with a keyframe on each of the scene's frames."""

from typing import Any

import bpy
import numpy as np

from .curvecast import Client, v1
from .geometry import TO_BLENDER, Array, dot, quaternion_about
from .tolerance import Refusal


def _add_curves(action: Any, path: str, frames: Array, rows: Array) -> None:
    for index, values in enumerate(rows.T):
        curve = action.fcurves.new(path, index=index, action_group="Object Transforms")
        curve.keyframe_points.add(len(frames))
        curve.keyframe_points.foreach_set("co", np.stack([frames, values], axis=1).ravel().tolist())
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
        curve.update()


def import_mover(client: Client, name: str, first_frame: int, last_frame: int,
                 frame_ms: float) -> Any:
    """The action of an object whose rotation mode is QUATERNION."""
    frames = np.arange(first_frame, last_frame + 1)
    job = v1.BakeJob(target=v1.Target(name=name), from_=first_frame * frame_ms,
                     to=last_frame * frame_ms, count=len(frames), all_columns=True)
    pieces = [piece.samples for piece in client.bake(jobs=[job]) if piece.samples]
    dimensions = pieces[0].dimensions
    if dimensions not in (2, 3):
        raise Refusal(f"Only a 2D or 3D mover can be an object, and this one is {dimensions}D.")
    position = np.concatenate([piece.value for piece in pieces]).reshape(-1, dimensions)
    if dimensions == 2:
        position = np.insert(position, 2, 0, axis=1)
        heading = np.concatenate([piece.heading for piece in pieces])
        turn = quaternion_about(np.array([0.0, 0, 1]), heading)
    else:
        turn = np.concatenate([piece.orientation for piece in pieces]).reshape(-1, 4)
    # Blender interpolates each component, so neighbours must have the same sign.
    turn[1:] *= np.cumprod(np.where(dot(turn[1:], turn[:-1]) < 0, -1, 1), axis=0)

    action = bpy.data.actions.new(name)
    _add_curves(action, "location", frames, position @ TO_BLENDER.T)
    _add_curves(action, "rotation_quaternion", frames,
                np.concatenate([turn[:, 3:], turn[:, :3] @ TO_BLENDER.T], axis=1))
    return action
