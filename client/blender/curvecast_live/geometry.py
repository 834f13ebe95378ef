"""Axes, vectors, quaternions and Bézier segments, over arrays with a row for each."""

from typing import Any

import numpy as np

Array = Any

# Blender has +Z up, and Curvecast +Y: (x, y, z) there is (x, z, -y) here. Both are right-handed.
TO_OURS = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
TO_BLENDER = TO_OURS.T


def dot(a: Array, b: Array) -> Array:
    return (a * b).sum(axis=-1, keepdims=True)


def length(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=-1))


def unit(vectors: Array) -> Array:
    """A vector of no length stays so."""
    return vectors / np.maximum(length(vectors), 1e-300)[..., None]


def cross(a: Array, b: Array) -> Array:
    """np.cross is several times slower on small arrays."""
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def carried(up: Array, direction: Array, new_direction: Array) -> Array:
    """`up` after the smallest rotation that takes `direction` to `new_direction`."""
    halfway = unit(direction + new_direction)
    return up - 2 * dot(up, halfway) * halfway


def roll_between(up: Array, new_up: Array, direction: Array) -> Array:
    """The angle about `direction`, by the right-hand rule."""
    return np.arctan2(dot(cross(up, new_up), direction), dot(up, new_up))[..., 0]


def quaternion_product(a: Array, b: Array) -> Array:
    """Of quaternions (x, y, z, w): the rotation `b`, and then `a`."""
    (va, wa), (vb, wb) = (a[..., :3], a[..., 3:]), (b[..., :3], b[..., 3:])
    return np.concatenate([wa * vb + wb * va + cross(va, vb), wa * wb - dot(va, vb)], axis=-1)


def quaternion_about(axis: Array, angle: Array) -> Array:
    """An axis of no length gives no rotation, as in Blender."""
    half = angle[..., None] / 2 * (length(axis) > 0)[..., None]
    return np.concatenate([unit(axis) * np.sin(half), np.cos(half)], axis=-1)


def angle_between(a: Array, b: Array) -> Array:
    """Of the rotation between two quaternions of any length."""
    chord = np.minimum(length(unit(a) - unit(b)), length(unit(a) + unit(b)))
    return 4 * np.arcsin(chord / 2)


def bezier_at(controls: Array, t: Array) -> Array:
    """A row for each `t`, on the cubic whose four control points are the rows of `controls`."""
    s = 1 - t
    return np.stack([s**3, 3 * s * s * t, 3 * s * t * t, t**3], axis=-1) @ controls


def bezier_part(controls: Array, start: float, end: float) -> Array:
    """The control points of a stretch of a cubic, by de Casteljau's steps.

    A handle of no length keeps exactly none, since rounding would give it a random direction.
    """
    points = np.broadcast_to(controls, (4, *controls.shape))
    for step in range(3):
        t = np.where(np.arange(4) > step, end, start)[:, None, None]
        a, b = points[:, :-1], points[:, 1:]
        points = np.where(a == b, a, (1 - t) * a + t * b)
    return points[:, 0]


def bezier_through(points: Array) -> Array:
    """The control points of the cubic that is at these four at t = 0, 1/3, 2/3 and 1."""
    first, last = points[..., :1, :], points[..., 3:, :]
    handles = first + np.array([[18, -9, 2], [-9, 18, -5]]) @ (points[..., 1:, :] - first) / 6
    return np.concatenate([first, handles, last], axis=-2)
