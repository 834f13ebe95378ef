"""Makes track assets of an object's keyframes.

Blender has a curve for each component, and a track has one list of keys for them all. Between two
keyed frames, components that move alike become one exact key. Otherwise cubics are fitted.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .curvecast import v1
from .fcurve import Span, span_after
from .geometry import (TO_OURS, Array, angle_between, bezier_at, bezier_through, length,
                       quaternion_about, quaternion_product)
from .motion_reading import Channels, MotionCopy
from .tolerance import Refusal, Tolerance

_Interp = v1.Key.Interp
_MOST_PIECES = 20_000
# In frames. Something that still does not fit in so short a time is a jump.
_SHORTEST_PIECE = 1e-7


class _Quantity(NamedTuple):
    """How the components of a property become a track's value."""

    convert: Callable[[Array], Array]
    tolerance: float
    # Whether `convert` is affine, so that it keeps the shape of a curve.
    is_affine: bool = True
    is_rotation: bool = False
    # The components that are angles about a fixed axis.
    angles: tuple[int, ...] = ()


class _Piece(NamedTuple):
    """The stretch that one key leads."""

    start: float
    end: float
    # Its two ends, or for HERMITE its four control points.
    values: Array
    interp: v1.Key.Interp
    ease: str = "NONE"
    weights: tuple[float, float] | None = None


def _exact_piece(spans: list[Span], start: float, end: float, quantity: _Quantity) -> _Piece | None:
    moving = {i: span for i, span in enumerate(spans) if not span.is_flat}
    ends = np.stack([span.at(np.array([start, end])) for span in spans], axis=-1)
    if not moving:
        return _Piece(start, end, quantity.convert(ends), _Interp.STEP)
    kinds = {span.start.interpolation for span in moving.values()}
    eases = {span.shared_ease for span in moving.values()}
    is_whole = all((span.start.frame, span.end.frame) == (start, end) for span in moving.values())
    # Straight and eased keys of a rotation track turn about one axis, the short way.
    first = next(iter(moving))
    can_be_straight = not quantity.is_rotation or (
        len(moving) == 1 and first in quantity.angles and np.ptp(ends[:, first]) < 3)
    if kinds == {"LINEAR"} and can_be_straight:
        return _Piece(start, end, quantity.convert(ends), _Interp.LINEAR)
    if len(eases) == 1 and (ease := eases.pop()) and is_whole and can_be_straight:
        return _Piece(start, end, quantity.convert(ends), _Interp.EASED, ease)
    if kinds == {"BEZIER"} and is_whole and quantity.is_affine:
        controls = {i: span.controls() for i, span in moving.items()}
        shares = np.array([each[1:3, 0] - start for each in controls.values()]) / (end - start)
        weights = (float(shares[0, 0]), float(1 - shares[0, 1]))
        # A handle of no length in time has no slope.
        if np.ptp(shares, axis=0).max() < 1e-6 and min(weights) > 1e-6:
            values = ends[[0, 0, 1, 1]]
            for i, each in controls.items():
                values[:, i] = each[:, 1]
            return _Piece(start, end, quantity.convert(values), _Interp.HERMITE,
                          weights=(min(weights[0], 1), min(weights[1], 1)))
    return None


def _fitted_pieces(spans: list[Span], start: float, end: float,
                   quantity: _Quantity) -> Iterator[_Piece]:
    # A multiple of 3, and enough to see a swing that lasts a frame.
    checks = 3 * min(max(11, math.ceil(2 * (end - start))), 2000)
    t = np.linspace(0, 1, checks + 1)
    frames = start + (end - start) * t
    wanted = quantity.convert(np.stack([span.at(frames) for span in spans], axis=-1))
    controls = bezier_through(wanted[::checks // 3])
    found = bezier_at(controls, t)
    errors = angle_between(found, wanted) if quantity.is_rotation else length(found - wanted)
    # The rest of the tolerance is for what lies between the checks.
    if errors.max() <= quantity.tolerance / 2:
        yield _Piece(start, end, controls, _Interp.HERMITE)
    elif end - start < _SHORTEST_PIECE:
        yield _Piece(start, end, wanted[[0, 0]], _Interp.STEP)
    else:
        yield from _fitted_pieces(spans, start, (start + end) / 2, quantity)
        yield from _fitted_pieces(spans, (start + end) / 2, end, quantity)


def _pieces(channels: Channels, quantity: _Quantity) -> Iterator[_Piece]:
    for start, end in zip(channels.frames, [*channels.frames[1:], channels.frames[-1]]):
        spans = [span_after(keyframes, start) for keyframes in channels.keyframes]
        if exact := _exact_piece(spans, start, end, quantity):
            yield exact
            continue
        for count, piece in enumerate(_fitted_pieces(spans, start, end, quantity)):
            if count > _MOST_PIECES:
                raise Refusal(f"Frames {start:g} to {end:g} need over {_MOST_PIECES} keys. "
                              "Raise the tolerance.")
            yield piece


def _track(channels: Channels, quantity: _Quantity, frame_ms: float) -> v1.Track:
    keys: list[v1.Key] = []
    for piece in _pieces(channels, quantity):
        values = piece.values + 0  # Makes -0 plain.
        key = v1.Key(time_ms=piece.start * frame_ms, value=values[0])
        # The piece before left its end as a key. If the two differ, both stay, and make a jump.
        if keys and math.dist(keys[-1].value, key.value) < 1e-9 * (1 + math.hypot(*key.value)):
            arrival = keys.pop()
            key.in_slope, key.in_weight = arrival.in_slope, arrival.in_weight
        keys.append(key)
        if piece.start == piece.end:
            break
        key.interp, key.ease = piece.interp, v1.Ease.Curve[piece.ease]
        if piece.interp == _Interp.STEP:
            continue
        arrival = v1.Key(time_ms=piece.end * frame_ms, value=values[-1])
        if piece.interp == _Interp.HERMITE:
            key.out_weight, arrival.in_weight = piece.weights or (None, None)
            out_ms, in_ms = np.multiply(piece.weights or (1 / 3, 1 / 3),
                                        (piece.end - piece.start) * frame_ms)
            key.out_slope = ((values[1] - values[0]) / out_ms).tolist()
            arrival.in_slope = ((values[3] - values[2]) / in_ms).tolist()
        keys.append(arrival)
    return v1.Track(keys=keys, rotation=quantity.is_rotation, wrap=v1.Wrap.Mode[channels.wrap])


def _quaternions(mode: str, components: Array) -> Array:
    if mode == "QUATERNION":
        return components[:, [1, 2, 3, 0]]
    if mode == "AXIS_ANGLE":
        return quaternion_about(components[:, 1:], components[:, 0])
    first, second, third = (
        quaternion_about(np.eye(3)[axis], components[:, axis]) for axis in map("XYZ".index, mode))
    return quaternion_product(third, quaternion_product(second, first))


def fit_tracks(motion: MotionCopy, tolerance: Tolerance) -> dict[str, v1.Track]:
    """In world space and in our axes, by glTF's names."""
    matrix = TO_OURS @ np.array(motion.location_matrix)[:3]
    mode = motion.rotation_mode

    def rotate(components: Array) -> Array:
        turned = quaternion_product(np.array(motion.turn), _quaternions(mode, components))
        return np.concatenate([turned[:, :3] @ TO_OURS.T, turned[:, 3:]], axis=-1)

    place = _Quantity(lambda rows: rows @ matrix[:, :3].T + matrix[:, 3], tolerance.length)
    turn = _Quantity(rotate, tolerance.angle, is_affine=mode == "QUATERNION", is_rotation=True,
                     angles={"QUATERNION": (), "AXIS_ANGLE": (0,)}.get(mode, (0, 1, 2)))
    size = _Quantity(lambda rows: (rows * motion.scale_factors)[:, [0, 2, 1]], tolerance.length)
    return {
        "translation": _track(motion.location, place, motion.frame_ms),
        "rotation": _track(motion.rotation, turn, motion.frame_ms),
        "scale": _track(motion.scale, size, motion.frame_ms),
    }
