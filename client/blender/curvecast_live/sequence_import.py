"""Bakes a sequence into parented objects and cameras, with keyframes on the scene's frames."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .curvecast import Client, Poses, v1
from .geometry import TO_BLENDER, Array, quaternion_product
from .keyframes import TRANSFORMS, add_curves, make_camera, quaternion_keys
from .settings import frame_ms

# A camera keeps our axes, since Blender's looks along -Z with +Y up too. This is TO_BLENDER.
_KEEP_OUR_AXES = np.array([0.5**0.5, 0, 0, 0.5**0.5])
_USUAL_FOV = math.radians(50)
_MOST_PROPERTY_NAME_BYTES = 63


def _animate(obj: Any, path: str, frames: Array, rows: Array, group: str = "") -> None:
    """What stands still gets no keyframes."""
    if (rows != rows[0]).any():
        add_curves(obj, path, frames, rows, group)


def _make_lens(label: str, frames: Array, lens: v1.Lens, fov: Array | None) -> Any:
    camera = make_camera(label, frames, np.array([lens.fov or _USUAL_FOV]) if fov is None else fov)
    if lens.near_plane is not None:
        camera.clip_start = lens.near_plane
    if lens.far_plane is not None:
        camera.clip_end = lens.far_plane
    if lens.height is not None:
        camera.type, camera.ortho_scale = "ORTHO", lens.height
    return camera


def _place(obj: Any, frames: Array, poses: Poses, row: int) -> None:
    turn, scale = poses.rotation[:, row].copy(), poses.scale[:, row]
    turn[:, :3] = turn[:, :3] @ TO_BLENDER.T
    if obj.type == "CAMERA":
        turn = quaternion_product(turn, _KEEP_OUR_AXES)
    else:
        scale = scale[:, [0, 2, 1]]
    obj.empty_display_type, obj.rotation_mode = "ARROWS", "QUATERNION"
    for path, rows in (("location", poses.translation[:, row] @ TO_BLENDER.T),
                       ("rotation_quaternion", quaternion_keys(turn)), ("scale", scale)):
        setattr(obj, path, rows[0])
        _animate(obj, path, frames, rows, TRANSFORMS)


def _add_properties(objects: dict[str, Any], frames: Array, poses: Poses) -> list[str]:
    """Returns those that Blender cannot hold."""
    left_out = []
    for (node, name), rows in poses.properties.items():
        obj = objects[node]
        if name == "fov":
            continue
        # An add-on's settings, such as ours, share their names with custom properties.
        taken = name in obj.bl_rna.properties and obj.bl_rna.properties[name].is_runtime
        if taken or len(name.encode()) > _MOST_PROPERTY_NAME_BYTES:
            left_out.append(f'"{name}" of "{node}"')
            continue
        obj[name] = rows[0].tolist() if rows.shape[1] > 1 else float(rows[0, 0])
        _animate(obj, f'["{bpy.utils.escape_identifier(name)}"]', frames, rows)
    return left_out


def _add_markers(scene: Any, sequence: v1.Sequence, objects: dict[str, Any], frames: Array,
                 live: tuple[str, ...]) -> None:
    for marker in sequence.markers:
        if frames[0] <= (frame := round(marker.time_ms / frame_ms(scene))) <= frames[-1]:
            scene.timeline_markers.new(marker.name, frame=frame)
    for frame, before, name in zip(frames, (None, *live), live):
        if name != before:
            scene.timeline_markers.new(name, frame=int(frame)).camera = objects[name]
    if live and not scene.camera:
        scene.camera = objects[live[0]]


def import_sequence(client: Client, asset: v1.Asset, label: str, scene: Any,
                    frames: Array) -> tuple[list[Any], str]:
    """An empty that holds the whole, then an object for each node; and any warning.

    `frames` are in a row.
    """
    sequence = asset.sequence or v1.Sequence()
    job = v1.BakeJob(target=v1.Target(name=asset.name), from_=frames[0] * frame_ms(scene),
                     to=frames[-1] * frame_ms(scene), count=len(frames))
    poses = Poses.from_bake(client.bake(jobs=[job]))
    specs = {node.name: node for node in sequence.nodes}
    objects = {}
    for row, name in enumerate(poses.nodes):
        lens = specs.setdefault(name, v1.SequenceNode()).camera
        fov = poses.properties.get((name, "fov"))
        camera = None
        if lens or fov is not None or name in poses.camera:
            camera = _make_lens(name or label, frames, lens or v1.Lens(),
                                None if fov is None else fov[:, 0])
        objects[name] = bpy.data.objects.new(name or label, camera)
        _place(objects[name], frames, poses, row)

    whole = bpy.data.objects.new(label, None)
    for name, obj in objects.items():
        parent = specs[name].parent
        obj.parent = whole if parent is None else objects[parent]
        if obj.parent.type == "CAMERA":
            obj.matrix_parent_inverse = Matrix(TO_BLENDER.T.tolist()).to_4x4()
    _add_markers(scene, sequence, objects, frames, poses.camera)
    left_out = _add_properties(objects, frames, poses)
    warning = f"Blender cannot name these properties: {', '.join(left_out)}." if left_out else ""
    return [whole, *objects.values()], warning
