"""Copies an object's keyframes out of Blender."""

from typing import Any, NamedTuple

import mathutils

from .fcurve import Keyframe
from .tolerance import Refusal

_BAKE = "Use Object > Animation > Bake Action, with Visual Keying."
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_DELTAS = ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")
_TRANSFORMS = ("location", "rotation_euler", *_ROTATIONS.values(), "scale", *_DELTAS)
_WRAPS = {"REPEAT": "LOOP", "MIRROR": "PING_PONG"}


class Channels(NamedTuple):
    """The keyframes of each component of a property. One that is not animated has a single key."""

    keyframes: list[list[Keyframe]]
    # The frames that have a key in any of them, in order.
    frames: list[float]
    # A name in v1.Wrap.Mode.
    wrap: str


class MotionCopy(NamedTuple):
    location: Channels
    rotation: Channels
    scale: Channels
    rotation_mode: str
    # What the parent and the delta transform make of each. Quaternions are (x, y, z, w).
    location_matrix: list[list[float]]
    turn: tuple[float, ...]
    scale_factors: tuple[float, ...]
    frame_ms: float


def _curves(obj: Any) -> list[Any]:
    action = obj.animation_data and obj.animation_data.action
    return [curve for curve in (action.fcurves if action else ())
            if curve.data_path in _TRANSFORMS and not curve.mute
            and not (curve.group and getattr(curve.group, "mute", False))
            and (curve.keyframe_points or curve.sampled_points or curve.modifiers)]


def _other_influence(obj: Any) -> str | None:
    """What moves an object, other than its action."""
    if any(constraint.enabled and constraint.influence for constraint in obj.constraints):
        return "a constraint"
    if obj.rigid_body and obj.rigid_body.type == "ACTIVE" and not obj.rigid_body.kinematic:
        return "physics"
    if obj.parent and obj.parent_type != "OBJECT":
        return "a bone or vertex parent"
    if obj.parent and obj.parent.type == "CURVE" and obj.parent.data.use_path:
        return "a parent's path"
    if not (animation := obj.animation_data):
        return None
    if any(driver.data_path in _TRANSFORMS and not driver.mute for driver in animation.drivers):
        return "a driver"
    has_strips = any(track.strips and not track.mute for track in animation.nla_tracks)
    if animation.use_nla and (has_strips or animation.action_influence != 1):
        return "the NLA"
    return None


def _parent_matrix(obj: Any) -> Any:
    ancestor = obj.parent
    while ancestor:
        if _curves(ancestor) or _other_influence(ancestor):
            raise Refusal(f'Its parent "{ancestor.name}" moves. {_BAKE} Clear its parents too.')
        ancestor = ancestor.parent
    if not obj.parent:
        return mathutils.Matrix.Identity(4)
    matrix = obj.parent.matrix_world @ obj.matrix_parent_inverse
    linear = matrix.to_3x3()
    squares = linear.transposed() @ linear
    size = squares[0][0]
    if linear.determinant() <= 0 or any(
            abs(squares[i][j] - size * (i == j)) > 1e-5 * size for i in range(3) for j in range(3)):
        raise Refusal("Its parent is mirrored or scaled unevenly, which a rotation and a scale "
                      "cannot hold. Apply the parent's scale.")
    return matrix


def _wrap(curve: Any) -> str:
    label = f"{curve.data_path}[{curve.array_index}]"
    if curve.sampled_points:
        raise Refusal(f"{label} has samples in place of keyframes. Use Key > Un-Bake Curve.")
    match [modifier for modifier in curve.modifiers if not modifier.mute]:
        case [] if curve.extrapolation == "CONSTANT":
            return "CLAMP"
        case []:
            raise Refusal(f"{label} has linear extrapolation, and a track ends at its last key. "
                          "Make it constant, or add a Cycles modifier.")
        case [cycles] if (cycles.type == "CYCLES" and cycles.mode_after in _WRAPS
                          and cycles.mode_before == cycles.mode_after and curve.keyframe_points
                          and not (cycles.cycles_before or cycles.cycles_after
                                   or cycles.use_restricted_range or cycles.use_influence)):
            return _WRAPS[cycles.mode_after]
    raise Refusal(f"{label} has a modifier other than endless Cycles that repeat or mirror. "
                  + _BAKE)


def _channels(obj: Any, path: str) -> Channels:
    keyframes = [[Keyframe(0, value)] for value in getattr(obj, path)]
    frames: set[float] = set()
    cycles = set()
    for curve in _curves(obj):
        if curve.data_path != path or not 0 <= curve.array_index < len(keyframes):
            continue
        wrap = _wrap(curve)
        # Keys are out of order while they are being dragged.
        keys = sorted((Keyframe(key.co[0], key.co[1], key.handle_left[:], key.handle_right[:],
                                key.interpolation, key.easing, key.back, key.amplitude, key.period)
                       for key in curve.keyframe_points), key=lambda key: key.frame)
        if not keys:
            continue
        keyframes[curve.array_index] = keys
        if len(keys) > 1:
            frames.update(key.frame for key in keys)
            cycles.add((wrap,) if wrap == "CLAMP" else (wrap, keys[0].frame, keys[-1].frame))
    if len(cycles) > 1:
        raise Refusal(f"The channels of {path} must all cycle alike, over the same frames.")
    return Channels(keyframes, sorted(frames) or [0], str(cycles.pop()[0]) if cycles else "CLAMP")


def read_motion(scene: Any, obj: Any, frame_ms: float) -> MotionCopy:
    if influence := _other_influence(obj):
        raise Refusal(f"It is moved by {influence}, and only keyframes are published. {_BAKE}")
    if any(curve.data_path in _DELTAS for curve in _curves(obj)):
        raise Refusal("Its delta transform has keyframes. Key the plain transform instead.")
    if scene.render.frame_map_old != scene.render.frame_map_new:
        raise Refusal("The scene has Time Stretching. Change the frame rate instead.")
    parent = _parent_matrix(obj)
    _, turn, parent_scale = parent.decompose()
    mode = obj.rotation_mode
    if mode == "QUATERNION":
        turn @= obj.delta_rotation_quaternion.normalized()
    elif mode != "AXIS_ANGLE":
        turn @= mathutils.Euler(obj.delta_rotation_euler, mode).to_quaternion()
    return MotionCopy(
        _channels(obj, "location"), _channels(obj, _ROTATIONS.get(mode, "rotation_euler")),
        _channels(obj, "scale"), mode,
        [list(row) for row in parent @ mathutils.Matrix.Translation(obj.delta_location)],
        (turn.x, turn.y, turn.z, turn.w), (obj.delta_scale * parent_scale[0])[:], frame_ms)
